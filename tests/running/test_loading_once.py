"""A program that is slow to load is loaded once for its calls, which go as if each had loaded it alone."""

import sys

import pytest

from support import engines
from support.notebooks import notebook
from support.tables import SPIN, advice_of, grade_rows, new_course, row
from support.tools import linux_only

SLOW = "import time\ntime.sleep(0.15)\n"
LOADED_IN = "import os\nloaded_in = os.getpid()\n"
STATEFUL = """\
import os, random, sys
items = [1]
with open("data.txt", "w") as file:
    file.write("abcdef")
reader = open("data.txt", "rb", buffering=0)
reader.read(1)
log = open("log.txt", "w")
log.write("loaded")
os.mkdir("folder")
random.seed(5)
print("loading")
def spoil():
    seen = (items[:], reader.read(2), open("data.txt").read(), input(), random.randrange(10**6))
    names = [name for _, folders, files in os.walk(".") for name in folders + files if "__" not in name]
    items.append(2)
    with open("data.txt", "r+") as file:
        file.write("XYZXYZ")
    os.makedirs("folder/new/deep")
    open("extra.txt", "w").close()
    log.write(" and called")
    return *seen, sorted(name for name in names if "task" not in name and "pyc" not in name)
"""
SPOILED = "([1], b'bc', 'abcdef', 'typed', 653159, ['data.txt', 'folder', 'log.txt'])"
FORKING = """\
import os
def can_fork():
    try:
        child = os.fork()
    except BlockingIOError:
        return False
    return os._exit(0) if child == 0 else True
at_first = can_fork()
"""


def calls(call, returns, count=3, **keys):
    return [{"name": f"{call[:20]}-{n}", "call": call, "returns": returns, **keys} for n in range(count)]


def loaded(source, *cases, **keys):
    """A notebook is loaded once from its first case on."""
    return row(notebook(source), *cases, extension="ipynb", **keys)


ALIKE = {
    "memory, files, offsets, input and a seed": loaded(
        STATEFUL, *calls("spoil()", SPOILED, input="typed", output_files={"log.txt": "loaded and called"})
    ),
    "a file that a case removes": loaded(
        "import os\nopen('a', 'w').close()", *calls("os.remove('a')", "None")
    ),
    "a thread": loaded(
        "from concurrent.futures import ThreadPoolExecutor\npool = ThreadPoolExecutor(1)\npool.submit(int)",
        *calls("pool.submit(abs, -1).result()", "1"),
    ),
    "a pipe": loaded("import os\nr, w = os.pipe()\nos.write(w, b'ab')", *calls("os.read(r, 1)", "b'a'")),
    "a nameless file": loaded(
        "import tempfile\nfile = tempfile.TemporaryFile()",
        *calls("file.seek(0, 2); file.write(b'x'); file.flush(); file.tell()", "1"),
    ),
    "shared memory": loaded(
        "import mmap\nshared = mmap.mmap(-1, 1)", *calls("shared[0] += 1; shared[0]", "1")
    ),
    "a database": loaded(
        "import sqlite3\ndb = sqlite3.connect('db')\ndb.execute('create table t (n)')\ndb.commit()",
        *calls(
            "db.execute('insert into t values (1)'); db.commit(); len([*db.execute('select n from t')])", "1"
        ),
    ),
    "the time to load is not the call's": row(
        "import time\nwhile time.process_time() < 0.4: pass\n", *calls("1", "1", 2), limits={"time": 0.25}
    ),
    "a silenced stderr": row(
        SLOW + "import os\nos.dup2(os.open(os.devnull, os.O_WRONLY), 2)\n",
        {"call": "1 / 0", "raises": "ZeroDivisionError", "raises_anywhere": True},
        *calls("1", "1", 2),
    ),
}
if sys.platform == "linux":
    ALIKE["no process"] = loaded(FORKING, *calls("at_first, can_fork()", "(False, False)"))
    ALIKE["a timer"] = loaded("import signal\nsignal.alarm(50)", *calls("signal.alarm(0) > 0", "True"))
ENDINGS = loaded(
    f"import os\ndef spin():\n    exec({SPIN!r})",
    {"call": "spin()", "returns": "None"},
    {"call": "len(b'x' * 100 * 2**20)", "returns": "0"},
    {"call": "os._exit(3)", "returns": "0"},
    {"call": "print('x' * 300_000)", "returns": "None"},
    {"call": "1", "returns": "1"},
    limits={"time": 0.25, "memory": 64, "output": 0.1},
)
ENDLESS = row(SPIN, *calls("1", "1"), limits={"loading": 0.2})
BROKEN = row(SLOW + "1 / 0\n", *calls("2", "2"))


@pytest.fixture(scope="module", params=["warm", pytest.param("cold", marks=pytest.mark.slow)])
def results(request, tmp_path_factory):
    rows = [*ALIKE.values(), ENDINGS, ENDLESS, BROKEN]
    return grade_rows(new_course(tmp_path_factory), rows, "--runner", request.param, "-j", 1)


def verdicts(result):
    return [case["verdict"] for case in result["cases"]]


@pytest.mark.parametrize("name", ALIKE)
def test_each_case_finds_the_program_as_it_was_loaded(results, name):
    assert {case["message"] for case in results[ALIKE[name]]["cases"]} == {""}


def test_each_call_has_its_own_limits(results):
    assert verdicts(results[ENDINGS]) == [
        "time_limit",
        "memory_limit",
        "runtime_error",
        "output_limit",
        "passed",
    ]


def test_a_loading_that_fails_fails_every_case(results):
    assert verdicts(results[BROKEN]) == ["runtime_error"] * 3
    assert verdicts(results[ENDLESS]) == ["time_limit"] * 3
    assert "before the call: the code outside functions may take 0.2 s" in advice_of(
        results[ENDLESS]["cases"][2]
    )


@linux_only
@pytest.mark.parametrize("kind", ["warm", "Landlock 1"])
def test_a_slow_script_is_loaded_once_more(tmp_path, kind):
    source = SLOW + LOADED_IN + "import random, signal\nsignal.signal(signal.SIGUSR1, lambda *_: None)\n"
    call = "os.kill(os.getpid(), signal.SIGUSR1); loaded_in, random.random()"
    with engines.open_runner(tmp_path, kind) as engine:
        loadings, draws = zip(*engines.values_of_calls(engine, source, [call] * 5), strict=True)
    assert len(set(loadings[1:])) == 1
    assert len(set(draws)) == 5


@linux_only
def test_a_loading_that_met_a_hidden_case_serves_no_visible_one(tmp_path):
    def loadings(*hidden):
        return engines.values_of_calls(engine, SLOW + LOADED_IN, ["loaded_in"] * len(hidden), hidden)

    with engines.open_runner(tmp_path, "warm") as engine:
        loadings(False)
        together = loadings(False, True, False, True)
        assert len(set(together)) == 1
        assert loadings(False) != together[:1]


@linux_only
def test_a_case_that_ends_its_loader_costs_no_other(tmp_path):
    source = SLOW + LOADED_IN
    with engines.open_runner(tmp_path, "warm") as engine:
        ending = "os.getpid() != loaded_in and os.kill(loaded_in, 9); 2"
        assert engines.values_of_calls(engine, source, ["0", "1", ending, "3"]) == [0, 1, 2, 3]
