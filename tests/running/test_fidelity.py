"""Every runner gives the output and status that `python file.py` gives."""

import os
import subprocess
import sys
import venv

import pytest

from support.engines import open_runner, run
from support.odd_programs import PROGRAMS, STDIN
from support.tools import posix_only


@pytest.fixture(scope="module", params=["warm", "cold", "posix"])
def engine(request, tmp_path_factory):
    with open_runner(tmp_path_factory.mktemp("course"), request.param) as opened:
        yield opened


@pytest.mark.parametrize("name", PROGRAMS)
def test_same_as_plain_python(engine, tmp_path, name):
    (tmp_path / "main.py").write_bytes(PROGRAMS[name].encode())
    environment = {key: value for key, value in os.environ.items() if not key.startswith("PYTHON")}
    plain = subprocess.run(
        [sys.executable, "main.py", "an argument"],
        input=STDIN,
        capture_output=True,
        cwd=tmp_path,
        env=environment | {"PYTHONUTF8": "1", "PYTHONHASHSEED": "0"},
    )
    # The second run of a warm program uses the code that the first compiled.
    for _ in range(2):
        ours = run(engine, PROGRAMS[name], STDIN, args=("an argument",))
        assert (ours.stdout, ours.exit_status) == (plain.stdout, plain.returncode), ours.stderr


@pytest.mark.parametrize("module", ["helper", "random", "json", "struct", "subprocess"])
def test_a_sibling_wins_even_over_a_module_that_was_preloaded(engine, module):
    run(engine, "import json, random")
    finished = run(engine, f"import {module}\nprint({module}.MINE)", siblings={f"{module}.py": "MINE = 42"})
    assert finished.printed == "42\n"


@pytest.mark.parametrize(
    "source",
    [
        "import importlib\nprint(hasattr(importlib, 'machinery'))",
        "import collections\nprint(hasattr(collections, 'abc'))",
        "import re, sys\nprint([n for n in ('json', 'inspect', 'numbers', 'typing') if n in sys.modules])",
        "import dataclasses, importlib\nprint(importlib.machinery.SOURCE_SUFFIXES)",
        "if 1: import decimal, numbers\nprint(isinstance(decimal.Decimal(1), numbers.Number))",
        "if 1: import importlib.machinery, json\nprint(importlib.machinery.__spec__.name, json.decoder.NaN)",
    ],
)
def test_a_classmates_imports_change_nothing(engine, source):
    plain = subprocess.run([sys.executable, "-c", source], capture_output=True, check=True)
    classmate = "import collections.abc, dataclasses, decimal, json, statistics, typing"
    assert run(engine, classmate).exit_status == 0
    assert run(engine, source).stdout == plain.stdout


def test_loading_a_module_ahead_runs_no_file_of_the_programs(tmp_path):
    """Before Python 3.12, `copy` tries to import `org`."""
    with open_runner(tmp_path, "warm") as fresh:
        run(fresh, "import copy", siblings={"org.py": "import builtins\nbuiltins.mark = 1"})
        assert run(fresh, "import builtins\nprint(hasattr(builtins, 'mark'))").printed == "False\n"


def test_nothing_carries_over_between_runs(engine):
    source = (
        "import builtins, math, os, random\nprint(math.pi > 3, hasattr(builtins, 'mark'), os.listdir())\n"
        "print(random.random())\nmath.pi = builtins.mark = 0\nos.makedirs('a/b')\nopen('main.py', 'w')"
    )
    outputs = [run(engine, source).printed.splitlines() for _ in range(3)]
    assert {lines[0] for lines in outputs} == {"True False ['main.py']"}
    assert len({lines[1] for lines in outputs}) == 3


def test_prompts_and_console_commands_leave_no_trace(engine):
    source = (
        "import os, subprocess\nfor command in ('cls', 'clear', 'pause > nul', ''): os.system(command)\n"
        "subprocess.run('cls', shell=True, check=True)\nsubprocess.check_call(['clear'])\nprint(input('n: '))"
    )
    finished = run(engine, source, b"5\n")
    assert (finished.printed, finished.exit_status) == ("5\n", 0)


def test_a_traceback_holds_only_the_students_lines(engine):
    finished = run(
        engine, "import helper\nhelper.f()", siblings={"helper.py": "import json\ndef f(): json.loads('')"}
    )
    error = finished.reported["error"]
    files = [line.split('"')[1] for line in error["traceback"].splitlines() if line.startswith("  File")]
    assert files == ["main.py", "helper.py"]
    assert (error["type"], error["line"], error["phase"]) == ("JSONDecodeError", 2, "run")


def test_an_unflushed_file_is_collected(engine):
    source = "out = open('out.txt', 'w')\ndef keeps_the_module_in_a_cycle(): pass\nout.write('kept')"
    finished = run(engine, source, collect=("out.txt", "absent.txt"))
    assert finished.files == {"out.txt": b"kept"}


@pytest.mark.parametrize("name", ["-c.py", "my task (1).py", "żółć.py", "folder/main.py"])
def test_any_file_name_is_just_a_name(engine, name):
    assert run(engine, "print(1)", name=name).printed == "1\n"


@pytest.mark.parametrize(
    ("source", "call", "value"),
    [
        ("def f(): return __name__", "f()", "main"),
        ("def f(x): return str(x)\nDATA = 0\nlist = [1]", "f(list(DATA))", "[7]"),
        ("DATA = 'changed'", "DATA", "changed"),
        ("def f(): return 'whole'\nexit()", "f()", "whole"),
        ("class C:\n    x = ''\n    def add(self): self.x += 'x'", "c = C()\nc.add()\nc.add()\nc.x", "xx"),
    ],
)
def test_function_calls(engine, source, call, value):
    finished = run(engine, source, call=call, setup="DATA = (7,)")
    assert finished.reported.get("value") == value, finished


@posix_only
@pytest.mark.in_process
@pytest.mark.parametrize("runner", ["warm", "cold"])
def test_another_interpreter_brings_its_packages(course, runner):
    venv.create(course.root / ".venv", symlinks=True)
    course.add_doubling()
    uses_package = "import teachers_package\nprint(teachers_package.VALUE)"
    options = ("--python", course.root / ".venv/bin/python", "--runner", runner)
    assert "ModuleNotFoundError" in course.messages(uses_package, *options)[0]
    [packages] = course.root.glob(".venv/lib/*/site-packages")
    (packages / "teachers_package.py").write_text("VALUE = 42")
    assert course.verdicts(uses_package, *options) == ["passed"]
