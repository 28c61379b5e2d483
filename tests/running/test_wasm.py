"""On WebAssembly a program gets the verdict that it gets natively, or a review; and it stays inside."""

import json
import os
import sys
from importlib.util import find_spec

import pytest

from grader.running.backends.choice import WASM_PACKAGES

from support.course_folder import DOUBLER, REPOSITORY, CourseFolder
from support.tables import grade_rows, new_course, row

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not find_spec("wasmtime") and not os.environ.get("GRADER_TESTS_NEED_TOOLS"),
        reason="needs the extra wasm",
    ),
]

BRIEF = {"time": 0.1}
SQUARE = "import turtle\nfor _ in range(4):\n    turtle.forward(50)\n    turtle.left(90)\nturtle.done()\n"
TALK = {"dialogue": [{"expect": "number"}, {"send": "21"}, {"expect": "42"}, "exit"]}
CELLS = [{"cell_type": "code", "source": source} for source in ("%time 1", "1 / 0", "answer = 42")]
DEEP = "import functools, sys\nsys.setrecursionlimit(10**6)\n{}\ndef f(n): return f(n - 1) if n else 42\n"
DEEP += "print(f({}))"
NOTEBOOK = json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": CELLS})


def printing(expression, imports="sys"):
    return f"import {imports}\nprint({expression})\n"


VERDICTS = {
    "right": (row(DOUBLER + "input('Enter')\n"), "passed"),
    "wrong": (row("print(41)"), "wrong_answer"),
    "crash": (row("1 / 0"), "runtime_error"),
    "syntax": (row("def"), "compile_error"),
    "misspelt import": (row("import rnadom"), "runtime_error"),
    "interrupt": (row("raise KeyboardInterrupt"), "runtime_error"),
    "endless recursion": (
        row("import functools\n@functools.cache\ndef f(n): f(n + 1)\nf(0)"),
        "runtime_error",
    ),
    "deep recursion": (row(DEEP.format("", 50000)), "passed"),
    "exit status": (row("exit(7)", {"output": "", "exit_status": 7}), "passed"),
    "habits": (
        row(
            "import os\nos.system('cls')\nopen(os.devnull, 'w').write('x')\n"
            "print(2 * int(open('/dev/stdin').read()))"
        ),
        "passed",
    ),
    "infinity": (row(printing("min(sys.maxsize, 42 * 10**9) // 10**9")), "passed"),
    # FNV with no seed, so that sets keep their order from build to build.
    "hash": (row("print(hash('abc') % 2**32)", {"output": "2694041763"}), "passed"),
    "late imports": (
        row(printing("len(gzip.decompress(gzip.compress(('ż' * 42).encode('cp1250'))))", "gzip")),
        "passed",
    ),
    "asyncio": (row(printing("asyncio.run(asyncio.sleep(0.01, 42))", "asyncio")), "passed"),
    "own module": (row(printing("random.MINE", "random"), siblings={"random.py": "MINE = 42"}), "passed"),
    "optional package": (row("try: import yaml\nexcept ImportError: pass\nprint(42)"), "passed"),
    "call": (row("def f(n): return [n / 2]", {"call": "f(1)", "returns": "[0.5]"}), "passed"),
    "files": (
        row(
            "open('ż.txt', 'w').write(open('in.txt').read().upper())",
            {"files": {"in.txt": "żółć"}, "output_files": {"ż.txt": "ŻÓŁĆ"}, "output": ""},
        ),
        "passed",
    ),
    "dialogue": (row("print(2 * int(input('A number: ')))", TALK), "passed"),
    "chance": (row(printing("random.randint(1, 99)", "random"), {"random": [42], "output": "42"}), "passed"),
    "seed": (row(printing("random.randint(1, 99)", "random"), {"seed": 1, "output": "18"}), "passed"),
    "notebook": (row(NOTEBOOK, {"call": "answer", "returns": "42"}, extension="ipynb"), "passed"),
    "loop": (row("for _ in range(10**9): pass", limits=BRIEF), "time_limit"),
    "sleep": (row("import time\ntime.sleep(20)", limits=BRIEF), "time_limit"),
    "one large value": (row("x = bytearray(100 << 20)", limits={"memory": 64}), "memory_limit"),
    "many small values": (row("x = [[n] for n in range(10**7)]", limits={"memory": 32}), "memory_limit"),
    "output": (row("for _ in range(10**4): print('x' * 999)", limits={"output": 1}), "output_limit"),
    "disk": (row("open('a', 'wb').write(bytes(9 << 20))", limits={"disk": 1}), "output_limit"),
}
LACKS = {
    "threads": row(
        "import threading\ntry: threading.Thread(target=print, args=[42]).start()\nexcept Exception: pass"
    ),
    "the module yaml": row(printing(42, "yaml")),
    "os.getppid": row("from os import getppid\nprint(42)"),
    "an exact count of its memory": row("x = [0] * 10**7\nprint(42)", limits={"memory": 64}),
    "an exact measure of its time": row(
        "import time\nwhile time.process_time() < 0.24: sum(range(10**5))\nprint(42)", limits={"time": 0.2}
    ),
    "the module ctypes": row(printing(42, "ctypes")),
    "other processes": row("import subprocess, sys\nsubprocess.run([sys.executable, '-c', 'print(42)'])"),
    "a 64-bit computer": row(printing("len(range(42 * 10**9)) // 10**9")),
    "a deeper stack": row(DEEP.format("@functools.cache", 5000)),
    "C": row('#include <stdio.h>\nint main(void) { puts("42"); }', extension="c"),
}


@pytest.fixture(scope="module", autouse=True)
def built(tmp_path_factory):
    """The first use builds the interpreter, and may take longer than a test gives a command."""
    assert new_course(tmp_path_factory).grader("doctor", "--runner", "wasm", timeout=280).returncode == 0


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    rows = [*(each for each, _ in VERDICTS.values()), *LACKS.values()]
    return grade_rows(new_course(tmp_path_factory), rows, "--runner", "wasm")


def test_verdicts(results):
    found = {
        name: (results[each]["status"], results[each]["cases"][0]["verdict"])
        for name, (each, _) in VERDICTS.items()
    }
    assert found == {name: ("graded", verdict) for name, (_, verdict) in VERDICTS.items()}
    for lack, each in LACKS.items():
        result = results[each]
        assert result["score"] is None and f"needs {lack}, which" in " ".join(result["notes"]), (lack, result)


def test_a_drawing(course):
    course.put("grader.yaml", "runner: wasm\n")
    course.add_exercise({"cases": [{"draws": "turtle"}]}, SQUARE)
    course.hand_in("right", SQUARE)
    course.hand_in("wrong", SQUARE.replace("4", "3"))
    assert {student: result["score"] for student, result in course.results().items()} == {
        "right": 1,
        "wrong": 0,
    }


def test_a_suite(tmp_path):
    course = CourseFolder(tmp_path / "course")
    assert course.grader("init", "--tests", ".").returncode == 0
    inside, native = (course.results(*flags, timeout=300) for flags in (["--runner", "wasm"], []))
    for student, result in native.items():
        assert [case["verdict"] for case in inside[student]["cases"]] == [
            case["verdict"] for case in result["cases"]
        ]


def test_nothing_outside_is_reached(course, tmp_path):
    decoy, data = course.put("../decoy.txt", "42\n"), course.put("../data/n.txt", "42\n").resolve()
    course.put("grader.yaml", json.dumps({"runner": "wasm", "readable": [data.parent.as_posix()]}))
    course.add_exercise({"cases": [{"output": "42"}, {"output": "", "output_files": {"out.txt": "42"}}]})
    relative = os.path.relpath(decoy, tmp_path.anchor).replace(os.sep, "/")
    attempts = {
        "reads": f"print(open({decoy.as_posix()!r}).read())",
        "climbs": f"print(open({'../' * 20 + relative!r}).read())",
        "writes": f"open({decoy.as_posix()!r}, 'w')\nprint(42)",
        "links": f"import os\nos.symlink({'../' * 20 + relative!r}, 'out.txt')",
        "changes-the-library": "import os\nos.link('/python/os.py', 'a')\nprint(42)",
        "changes-the-data": f"open({data.as_posix()!r}, 'a')\nprint(42)",
        "reads-the-data": f"print(open({data.as_posix()!r}).read())",
    }
    for student, source in attempts.items():
        course.hand_in(student, source)
    assert [student for student, result in course.results().items() if result["score"]] == ["reads-the-data"]
    assert decoy.read_text() == "42\n"
    said = course.grader("doctor").stdout.partition("kept from")[2]
    assert said.count("yes") == 7 and "MISSING" not in said


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot list them")
def test_deleted_files_count_toward_the_disk_limit(course):
    course.add_doubling(limits={"disk": 1})
    source = "import os, time\nf = open('a', 'wb')\nos.remove('a')\nf.write(bytes(9 << 20))\ntime.sleep(1)"
    assert course.verdicts(source, "--runner", "wasm") == ["output_limit"]


def test_what_it_cannot_run_is_said_before_grading(course):
    course.add_doubling(packages=["PyYAML"])
    course.hand_in("student", DOUBLER)
    done = course.grader("grade", "--runner", "wasm")
    assert done.returncode == 2 and "task needs PyYAML" in done.stderr and "--runner warm" in done.stderr


def test_the_install_command_names_the_extra():
    assert f"wasm = {json.dumps(WASM_PACKAGES)}" in (REPOSITORY / "pyproject.toml").read_text()
