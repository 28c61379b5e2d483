"""The editors' schemas know the same keys and values as the reader."""

import json
import re
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft7Validator
from referencing import Registry, Resource

from grader import UsageError, load_course

from support.course_folder import DOUBLER, REPOSITORY, InProcessCourse

pytestmark = pytest.mark.in_process

LANGUAGE = "properties/languages/anyOf/0/additionalProperties"


@pytest.fixture(scope="module")
def new_course(tmp_path_factory):
    course = InProcessCourse(tmp_path_factory.mktemp("new"))
    assert course.grader("init").returncode == 0
    return course.root


@pytest.fixture(scope="module")
def schemas(new_course):
    return {
        name: json.loads((new_course / f"schemas/{name}.schema.json").read_bytes())
        for name in ("exercise", "course")
    }


def part(schemas, path):
    found = schemas
    for step in path.split("/"):
        found = found[int(step) if step.isdigit() else step]
    return found


def complaints(schemas, name, text):
    registry = Registry().with_resource("exercise.schema.json", Resource.from_contents(schemas["exercise"]))
    validator = Draft7Validator(schemas["course" if name == "grader.yaml" else "exercise"], registry=registry)
    return [error.message for error in validator.iter_errors(yaml.safe_load(text))]


def offered(course, path, text, pattern):
    """What the reader says that it would take in place of the mistake in `text`."""
    course.add_doubling()
    course.put("grader.yaml" if path.startswith("course") else "testcases/task.yaml", text)
    with pytest.raises(UsageError) as raised:
        load_course(course.root)
    return re.search(pattern, str(raised.value), re.MULTILINE)[1]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("exercise", "{zzz: 1, cases: [{}]}"),
        ("exercise/definitions/case", "cases: [{zzz: 1}]"),
        ("exercise/definitions/compare", "compare: {zzz: 1}"),
        ("exercise/definitions/limits", "limits: {zzz: 1}"),
        ("exercise/properties/checker", "checker: {zzz: 1}"),
        ("exercise/properties/generator", "generator: {zzz: 1}"),
        ("exercise/properties/mistakes/items", "mistakes: [{zzz: 1}]"),
        ("exercise/properties/grid", "grid: {zzz: 1}"),
        ("course", "zzz: 1"),
        (f"course/{LANGUAGE}", "languages: {c: {zzz: 1}}"),
    ],
)
def test_the_reader_the_schema_and_the_manual_have_the_same_keys(course, schemas, path, text):
    schema = part(schemas, path)
    keys = offered(course, path, text, r"The keys here are: (.*)\.$").split(", ")
    Draft7Validator.check_schema(schema)
    assert set(schema["properties"]) == set(keys)
    assert schema["additionalProperties"] is False
    manual = "".join(page.read_text("utf-8") for page in REPOSITORY.glob("docs/*.md"))
    assert [key for key in keys if f"`{key}`" not in manual] == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("exercise/definitions/compare/properties/whitespace", "compare: {whitespace: zzz}"),
        ("exercise/properties/checker/properties/style", "checker: {file: check.py, style: zzz}"),
        ("course/properties/locale", "locale: zzz"),
    ],
)
def test_the_same_choices(course, schemas, path, text):
    course.put("reference/check.py", "")
    assert part(schemas, path)["enum"] == offered(course, path, text, "one of (.*), but").split(", ")


def test_the_same_ranges(course, schemas):
    for key, limit in part(schemas, "exercise/definitions/limits/properties").items():
        ends = offered(course, "exercise", f"limits: {{{key}: -1}}", "from (.*), but").replace(" ", "")
        assert [limit["minimum"], limit["maximum"]] == list(map(float, ends.split("to")))


def test_sound_files_pass(course, schemas, new_course):
    every_key = Path(__file__).parent / "every_key"
    folders = (REPOSITORY / "testcases", new_course, new_course / "testcases", every_key)
    paths = [REPOSITORY / "grader.yaml", *(path for folder in folders for path in folder.glob("*.yaml"))]
    files = [(path.name, path.read_bytes()) for path in paths]
    written = course.packed("gradescope", "--course", REPOSITORY, "--no-cache", may_warn=True)
    files += ((Path(name).name, text) for name, text in written.items() if re.match(r"course/.*yaml$", name))
    assert {name: found for name, text in files if (found := complaints(schemas, name, text))} == {}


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
        "cases: [{call: f(), exit_status: 1}]",
        "cases: [{exit_status: 256}]",
        "{cases: [{}], format: 2}",
        "{cases: [{}], limits: {memory: 1.5}}",
        "{cases: [{}], compare: {tolerance: -1}}",
        "{cases: [{}], checker: {style: kattis}}",
    ],
)
def test_both_refuse(course, schemas, text):
    course.add_exercise(text, DOUBLER)
    assert complaints(schemas, "task.yaml", text)
    with pytest.raises(UsageError):
        load_course(course.root)
