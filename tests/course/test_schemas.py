"""The editors' schemas know the same keys and values as the reader."""

import json
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft7Validator
from referencing import Registry, Resource

from grader.course import exercise_reading
from grader.course.case_reading import CASE_KEYS
from grader.course.course_settings import COURSE_KEYS, LANGUAGE_KEYS, LOCALES
from grader.course.loading import load_course
from grader.course.new_course import TEMPLATE
from grader.course.shared_settings import COMPARE_KEYS, LIMIT_RANGES
from grader.course.writing import course_files
from grader.model.errors import CourseError
from grader.model.exercise import CheckerStyle, Whitespace

from support.course_folder import DOUBLER, REPOSITORY

EXERCISE, COURSE = (
    json.loads((TEMPLATE / f"schemas/{name}.schema.json").read_text("utf-8"))
    for name in ("exercise", "course")
)
REGISTRY = Registry().with_resource("exercise.schema.json", Resource.from_contents(EXERCISE))
KEYS, SHARED = EXERCISE["properties"], EXERCISE["definitions"]


def complaints(name, text):
    validator = Draft7Validator(COURSE if name == "grader.yaml" else EXERCISE, registry=REGISTRY)
    return [error.message for error in validator.iter_errors(yaml.safe_load(text))]


@pytest.mark.parametrize(
    ("schema", "keys"),
    [
        (EXERCISE, exercise_reading.EXERCISE_KEYS),
        (SHARED["case"], CASE_KEYS),
        (SHARED["compare"], COMPARE_KEYS),
        (SHARED["limits"], LIMIT_RANGES),
        (KEYS["checker"], exercise_reading.CHECKER_KEYS),
        (KEYS["generator"], exercise_reading.GENERATOR_KEYS),
        (KEYS["mistakes"]["items"], exercise_reading.MISTAKE_KEYS),
        (KEYS["grid"], exercise_reading.GRID_KEYS),
        (COURSE, COURSE_KEYS),
        (COURSE["properties"]["languages"]["anyOf"][0]["additionalProperties"], LANGUAGE_KEYS),
    ],
)
def test_the_reader_the_schema_and_the_manual_have_the_same_keys(schema, keys):
    Draft7Validator.check_schema(schema)
    assert set(schema["properties"]) == set(keys)
    assert schema["additionalProperties"] is False
    manual = (REPOSITORY / "docs/exercises.md").read_text("utf-8")
    assert [key for key in keys if f"`{key}`" not in manual] == []


def test_the_same_choices_and_ranges():
    assert SHARED["compare"]["properties"]["whitespace"]["enum"] == [mode.value for mode in Whitespace]
    assert KEYS["checker"]["properties"]["style"]["enum"] == [style.value for style in CheckerStyle]
    assert COURSE["properties"]["locale"]["enum"] == list(LOCALES)
    for key, limit in SHARED["limits"]["properties"].items():
        assert (limit["minimum"], limit["maximum"]) == LIMIT_RANGES[key][:2]


def test_sound_files_pass():
    folders = (
        REPOSITORY / "testcases",
        TEMPLATE,
        TEMPLATE / "testcases",
        Path(__file__).parent / "every_key",
    )
    paths = [REPOSITORY / "grader.yaml", *(path for folder in folders for path in folder.glob("*.yaml"))]
    files = [(path.name, path.read_bytes()) for path in paths]
    files += (item for item in course_files(load_course(REPOSITORY)).items() if item[0].endswith(".yaml"))
    assert {name: found for name, text in files if (found := complaints(name, text))} == {}


@pytest.mark.parametrize(
    "text",
    [
        "cases: []",
        "title: a",
        "cases: [5]",
        "cases: [{outptu: 1}]",
        "cases: [{input: [1]}]",
        "cases: [{output: }]",
        "cases: [{points: many}]",
        "cases: [{returns: 1}]",
        "cases: [{call: f(), output: 1}]",
        "cases: [{exit_status: 256}]",
        "{cases: [{}], format: 2}",
        "{cases: [{}], limits: {memory: 1.5}}",
        "{cases: [{}], compare: {tolerance: -1}}",
        "{cases: [{}], checker: {style: kattis}}",
    ],
)
def test_both_refuse(course, text):
    course.add_exercise(text, DOUBLER)
    assert complaints("task.yaml", text)
    with pytest.raises(CourseError):
        load_course(course.root)
