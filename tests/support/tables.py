"""Grades a whole table of tiny programs, or of outputs, in one run of the command."""

import json
import zipfile
from typing import NamedTuple
from xml.etree import ElementTree

import yaml
from hypothesis import given, settings

from support.course_folder import CourseFolder

ECHO = "import sys\nsys.stdout.buffer.write(bytes.fromhex(sys.stdin.read()))\n"
SPIN = "import time\nwhile time.process_time() < 5: pass\n"
"""An endless loop, as far as any limit in the tests can tell."""
BRIEF = {"time": 0.25}


class QuotingDumper(yaml.SafeDumper):
    """Only in double quotes does every character stay as it is."""


QuotingDumper.add_representer(
    str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, style='"')
)


def as_yaml(definition):
    return yaml.dump(definition, Dumper=QuotingDumper, width=10**9, sort_keys=False)


def new_course(tmp_path_factory):
    return CourseFolder(tmp_path_factory.mktemp("course"))


def examples(strategy, count=100):
    """What a property test would draw, as a list."""
    drawn = []

    @settings(max_examples=count)
    @given(strategy)
    def collect(example):
        drawn.append(example)

    collect()
    return drawn


class Row(NamedTuple):
    source: str | bytes
    definition: str
    extension: str
    siblings: tuple


def row(source, *cases, extension="py", siblings=None, **keys):
    """A student's program and its exercise. By default that has one case: 21 in, 42 out."""
    definition = as_yaml({"cases": list(cases) or [{"input": "21", "output": "42\n"}], **keys})
    return Row(source, definition, extension, tuple((siblings or {}).items()))


def grade_rows(course, rows, *arguments):
    """Each row's JSON result. It also gets the `student`, and each case its `error` from JUnit."""
    rows = list(dict.fromkeys(rows))
    ids = {definition: f"task{n}" for n, definition in enumerate(dict.fromkeys(r.definition for r in rows))}
    for definition, id in ids.items():
        course.add_exercise(definition, id=id)
    for number, each in enumerate(rows):
        for name, content in ((f"{ids[each.definition]}.{each.extension}", each.source), *each.siblings):
            course.hand_in(f"s{number}", content, name)
    finished = course.grader("grade", "--no-cache", "-o", "all.json", "-o", "all.xml", *arguments)
    assert finished.returncode in (0, 3), finished.stderr
    results = {
        f"{student['id']}.{result['id']}": result | {"student": student["id"]}
        for student in json.loads((course.root / "all.json").read_bytes())["students"]
        for result in student["exercises"]
    }
    for suite in ElementTree.parse(course.root / "all.xml").getroot():
        for case, test in zip(results[suite.get("name")]["cases"], suite.iter("testcase"), strict=False):
            case["error"] = "".join(failure.text or "" for failure in test)
    return {each: results[f"s{number}.{ids[each.definition]}"] for number, each in enumerate(rows)}


def advice_of(case):
    return " ".join(case["advice"])


def echo_case(expected, printed):
    """A case on which `ECHO` prints `printed`."""
    return {"input": (printed.encode() if isinstance(printed, str) else printed).hex(), "output": expected}


def output(expected, printed, **compare):
    return expected, printed, tuple(compare.items())


def grade_outputs(course, outputs):
    """The JSON result of each `output`, which is a case; there is an exercise for each comparison."""
    groups = {}
    for each in dict.fromkeys(outputs):
        groups.setdefault(each[2], []).append(each)
    rows = [
        row(ECHO, *(echo_case(*each[:2]) for each in group), compare=dict(compare))
        for compare, group in groups.items()
    ]
    results = grade_rows(course, rows).values()
    return {
        each: case
        for group, result in zip(groups.values(), results, strict=True)
        for each, case in zip(group, result["cases"], strict=True)
    }


def forging(report, status=0):
    """A program that writes by hand what the grader's harness would report about it."""
    return (
        "import os\nos.closerange(3, 256)\n"
        f"with open('.grader-report', 'wb') as file: file.write({report!r})\n"
        f"os._exit({status})\n"
    )


def bundled(course):
    """Each exercise as `grader bundle` writes it, by id. Every value is text."""
    finished = course.grader("bundle", "-o", "bundle.zip")
    assert finished.returncode == 0, finished.stderr
    with zipfile.ZipFile(course.root / "bundle.zip") as bundle:
        return {
            name.removeprefix("testcases/").removesuffix(".yaml"): yaml.load(
                bundle.read(name), yaml.BaseLoader
            )
            for name in bundle.namelist()
            if name.startswith("testcases/") and name.endswith(".yaml")
        }


def digests(course, rows):
    """What a bundle stores of the wrong answers of each row's program, as a known mistake, case by case."""
    for number, each in enumerate(rows):
        course.put(f"reference/wrong{number}.py", each.source)
        mistakes = as_yaml({"mistakes": [{"file": f"wrong{number}.py", "advice": "No."}]})
        course.add_exercise(each.definition + mistakes, id=f"task{number}")
    exercises = bundled(course)
    return [list(exercises[f"task{n}"]["mistakes"][0]["answers"].values()) for n in range(len(rows))]
