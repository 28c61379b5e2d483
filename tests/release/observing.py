"""What a user can see of the installed grader. Both freezing and testing look through these functions."""

import enum
import inspect
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import grader

# A frozen course says `python: python`.
PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
ATTRIBUTES = {
    "Course": "title exercise_ids",
    "Gradebook": "students notes missing_protections",
    "StudentResult": "id name score max_score grade exercises",
    "ExerciseResult": "id status score max_score notes cases",
    "CaseResult": "name verdict score max_score hidden message",
}
OPTION = re.compile(r"^  (?:(-\w), )?(--[\w-]+)( \S+)?(.*(?:\n {3,}.*)*)", re.MULTILINE)


def lay_out(release, folder):
    shutil.copytree(release / "course", folder / "course")
    shutil.copy(release / "bundle.zip", folder)
    shutil.unpack_archive(release / "bundle.zip", folder / "unpacked")


def run(arguments, **variables):
    env = os.environ | {"PYTHONIOENCODING": "utf-8"} | variables
    command = [sys.executable, "-m", "grader", *arguments.split()]
    return subprocess.run(command, env=env, input="", capture_output=True, encoding="utf-8", timeout=120)


def completions(typed):
    words = {"COMP_WORDS": f"grader {typed}", "COMP_CWORD": str(len(typed.split()) + 1)}
    return re.findall(r"(?m)^plain,(.+)", run("", _GRADER_COMPLETE="bash_complete", **words).stdout)


def describe_command(name, has_choices):
    usage, _, options = run(f"{name} --help").stdout.partition("\nOptions:\n")
    arguments = usage.partition("\n")[0].partition("[OPTIONS]")[2].split()
    required = [str(place) for place, word in enumerate(arguments, 1) if not word.startswith("[")]
    flags = {}
    for short, flag, value, explanation in OPTION.findall(options):
        flags[flag] = {"takes_value": bool(value)} | ({"short": short} if short else {})
        if value and has_choices(flag) and (choices := completions(f"{name} {flag}")):
            flags[flag]["choices"] = dict.fromkeys(choices, True)
        if "required]" in explanation:
            required.append(flag)
    # One string, so that a further requirement is a change and not an addition.
    return {"arguments": ["positional"] * len(arguments), "required": " ".join(required), "flags": flags}


def describe_name(thing):
    if isinstance(thing, enum.EnumMeta):
        return {member.name: member.value for member in thing}
    if isinstance(thing, type):
        return {"is_exception": issubclass(thing, Exception)}
    parameters = inspect.signature(thing).parameters.values()
    return {
        "positional": [each.name for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD],
        "required": " ".join(each.name for each in parameters if each.default is each.empty),
        "defaults": {each.name: repr(each.default) for each in parameters if each.default is not each.empty},
    }


def describe_value(value):
    for name, attributes in ATTRIBUTES.items():
        if isinstance(value, getattr(grader, name)):
            return {attribute: describe_value(getattr(value, attribute)) for attribute in attributes.split()}
    if isinstance(value, list | tuple):
        return [describe_value(item) for item in value]
    if isinstance(value, enum.Enum):
        return value.name
    return value if isinstance(value, str | int | float | None) else str(value)


def describe_api():
    course = grader.load_course("course", exercises=["functions"])
    bundle = grader.load_course("bundle.zip")
    checked = grader.check(bundle, "course/submissions/known-mistake/double.py", hidden=False)
    return {
        "names": {name: describe_name(getattr(grader, name)) for name in grader.__all__},
        "root": course.root.name,
        "score_type": type(checked.score).__name__,
        "load_course": describe_value(course),
        "check": describe_value(checked),
        "grade": describe_value(grader.grade(course, "course/submissions", jobs=2, cache=False)),
    }
