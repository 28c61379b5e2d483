"""Every runner gives the output and status that `python file.py` gives."""

import os
import subprocess
import sys
import venv

import pytest

from support.engines import open_runner, run
from support.tools import posix_only

STDIN = "1 2\nżółć\n".encode()
LOUD = (
    "class Loud:\n    def __init__(self, name): self.name = name\n    def __del__(self): print(self.name)\n"
)
PROGRAMS = {
    "identity": "import os, sys\nprint(__name__, __spec__, __package__, __doc__, type(__loader__).__name__)\n"
    "print(sorted(globals()), sys.argv, os.path.isabs(__file__), os.path.basename(__file__))\n"
    "print(os.path.samefile(sys.path[0], '.'), sys.modules['__main__'].__dict__ is globals())",
    "no future flags": "def f(x: int): pass\nprint(f.__annotations__)",
    "streams": "import sys\nprint(sys.stdin.encoding, sys.stdout.encoding, sys.stdout.isatty())\n"
    "print(sys.stdin.readline(), sys.stdin.read().upper())",
    "raw input": "import os\nprint(os.read(0, 100))",
    "descriptor 0": "print(open(0).read().split())",
    "order of writes": "import os\nprint('buffered')\nos.write(1, b'raw')",
    "hash seed": "print(list({'a', 'b', 'c', 'd', 'e'}))",
    "recursion depth": "import sys\nn = 0\ndef f():\n    global n\n    n += 1\n    f()\n"
    "for limit in (sys.getrecursionlimit(), 50):\n    sys.setrecursionlimit(limit)\n    n = 0\n"
    "    try: f()\n    except RecursionError: print(n, sys.getrecursionlimit())",
    "big thread stack": "import sys, threading\nsys.setrecursionlimit(10**6)\n"
    "threading.stack_size(255 << 20)\n"
    "def f(n): return n and 1 + f(n - 1)\nthreading.Thread(target=lambda: print(f(20000))).start()",
    "thread pool": "from concurrent.futures import ThreadPoolExecutor\n"
    "print(list(ThreadPoolExecutor(20).map(abs, range(-30, 0))))",
    "daemon thread": "import threading, time\n"
    "threading.Thread(target=time.sleep, args=[9], daemon=True).start()",
    "asyncio": "import asyncio\nprint(asyncio.run(asyncio.sleep(0.01, 'done')))",
    "exit order": LOUD + "import atexit, threading, time\na = Loud('a')\nb = Loud('b')\n"
    "atexit.register(print, 'atexit')\nthreading.Timer(0.05, print, ['thread']).start()",
    "finalizer after exit": LOUD
    + "def main():\n    local = Loud('local')\n    exit(3)\nkept = Loud('kept')\nmain()",
    "finalizer in a cycle": LOUD + "a = Loud('a')\na.me = a",
    "finalizer held by typing": LOUD + "from typing import Optional\nOptional[Loud]\na = Loud('a')",
    "finalizer of a hinted class": "from typing import List\n" + LOUD + "def f(x: List[Loud]): pass\n"
    "Loud.kept = Loud('kept')\na = Loud('a')",
    "finalizer beside a daemon": LOUD + "import threading, time\na = Loud('a')\n"
    "threading.Thread(target=time.sleep, args=[9], daemon=True).start()",
    "200 threads": "import threading\nall_there = threading.Barrier(201)\nfor _ in range(200):\n"
    "    threading.Thread(target=lambda: [bytes(9999), all_there.wait(5)]).start()\nall_there.wait(5)",
    "cached recursion": "import functools, sys\nsys.setrecursionlimit(10**6)\n@functools.lru_cache(None)\n"
    "def f(n): return n and 1 + f(n - 1)\nprint(f(1000 if sys.platform == 'win32' else 5000))",
    "path copy": "import pathlib\ncopy = pathlib.Path('main.py').copy\n"
    "print(copy('a').read_text(), copy('b', preserve_metadata=True).read_text())",
    "suspended generator": "def g():\n    try: yield\n    finally: print('closed')\nit = g()\nnext(it)",
    "unflushed writer": "out = open(1, 'w', closefd=False)\nout.write('kept')",
    "replaced stdout": "import io, sys\n"
    "sys.stdout = io.TextIOWrapper(sys.stdout.buffer, 'utf-8')\nprint('ż')",
    "closed stdout": "import sys\nprint('last')\nsys.stdout.close()",
    "exit with text": "print('first')\nraise SystemExit('why')",
    "exit with a number": "quit(7)",
    "exit at once": "import os\nprint('lost')\nos._exit(5)",
    "exception": "print('first')\n{}['key']",
    "own excepthook": "import sys\nsys.excepthook = lambda kind, *_: print(kind)\n1 / 0",
    "syntax error": "print('never')\nif",
    "pickle": "import pickle\nclass P: pass\nprint(pickle.loads(pickle.dumps(P())).__class__)",
    "dataclass": "from dataclasses import dataclass\n@dataclass\nclass P:\n    x: 'int'\nprint(P(1))",
    "own source": "import inspect\ndef f(): pass\nprint(inspect.getsource(f))",
    "own files": "import os, pathlib, shutil, sqlite3, tempfile\npathlib.Path('a').touch()\nos.mkdir('d')\n"
    "shutil.copy2('a', 'd/b')\nos.rename('d/b', 'c')\nshutil.rmtree('d')\n"
    "sqlite3.connect('db').execute('create table t (x)')\n"
    "with tempfile.TemporaryDirectory(): print(os.path.exists('c'))",
    "seeded random": "import random\nrandom.seed(1)\nprint(random.random())",
}
POSIX_PROGRAMS = {
    "devices": "open('/dev/stdout', 'w').write(open('/dev/stdin').read())\nopen('/dev/null', 'w').write('x')",
    "alarm": "import signal, time\nsignal.setitimer(signal.ITIMER_REAL, 0.01)\ntime.sleep(1)\nprint('late')",
    "abort": "import os, resource\nresource.setrlimit(resource.RLIMIT_CORE, (0, 0))\nos.abort()",
    "interrupt": "print('first')\nraise KeyboardInterrupt",
    "c library": "import ctypes\nctypes.CDLL(None).puts(b'from C')",
    "no stray descriptors": "print(open(__file__).fileno())",
}
if sys.platform != "win32":
    PROGRAMS |= POSIX_PROGRAMS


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
