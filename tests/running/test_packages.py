"""`packages`: checked before anything runs, named wherever the course goes, and imported for free."""

import sys
import venv

import pytest

from support import engines
from support.notebooks import notebook
from support.tables import grade_rows, row
from support.tools import linux_only, posix_only, require_packages

HEAVY = """\
import time
print("Welcome!")
ballast = b"x" * 60 * 2**20
started = time.process_time()
while time.process_time() < started + 0.4: pass
"""
MODULES = {
    "Heavy_Lifting-2.1": {"lift/__init__.py": HEAVY, "lift/part.py": "answer = 42\n"},
    "broken-1.0": {"broken.py": "raise ImportError('a library is missing')\n"},
    "threaded-1.0": {
        "threaded.py": "from concurrent.futures import ThreadPoolExecutor\n"
        "pool = ThreadPoolExecutor(1)\npool.submit(int)\n"
    },
}
TIGHT = {"packages": ["heavy-lifting>=2"], "limits": {"time": 0.25, "memory": 48}}


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """Another Python than ours, with three packages and no pip."""
    folder = tmp_path_factory.mktemp("other python")
    venv.create(folder, symlinks=sys.platform != "win32")
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    [site] = folder.glob("[Ll]ib/**/site-packages")
    for release, modules in MODULES.items():
        name, version = release.split("-")
        files = modules | {
            f"{release}.dist-info/METADATA": f"Name: {name}\nVersion: {version}\n",
            f"{release}.dist-info/RECORD": "".join(f"{module},,\n" for module in modules),
        }
        for path, text in files.items():
            (site / path).parent.mkdir(exist_ok=True)
            (site / path).write_text(text)
    return python


def verdicts(result):
    return [case["verdict"] for case in result["cases"]]


@pytest.mark.parametrize("runner", ["warm", pytest.param("cold", marks=pytest.mark.slow)])
def test_an_import_costs_the_program_nothing(course, python, runner):
    expected = {
        row("from lift import part\nprint(part.answer)", **TIGHT): ["passed"],
        row("import lift.part", {"call": "lift.part.answer", "returns": "42"}, **TIGHT): ["passed"],
        row("import lift\nprint(42, b'x' * 90 * 2**20 and '')", **TIGHT): ["memory_limit"],
        row("import threaded\nprint(threaded.pool.submit(abs, 42).result())", packages="threaded"): [
            "passed"
        ],
        row("import broken", packages="broken"): ["grader_error"],
    }
    results = grade_rows(course, expected, "--python", python, "--runner", runner, "-j", 1)
    assert {each: verdicts(result) for each, result in results.items()} == expected
    assert "a library is missing" in results[row("import broken", packages="broken")]["cases"][0]["message"]


@pytest.mark.slow
@posix_only
def test_nor_does_it_where_nothing_forks(tmp_path, python):
    with engines.open_runner(tmp_path, "posix", python=str(python)) as engine:
        run = engines.run(engine, "import lift\nprint(1)", packages=("heavy-lifting",), time=0.25, memory=48)
    assert (run.stop, run.printed, run.stderr) == (None, "1\n", b"")


@pytest.mark.in_process
def test_a_missing_package_stops_the_run_with_the_command_for_that_python(course, python):
    course.put("grader.yaml", "packages: [heavy-lifting>=1, absent]\nlocale: pl")
    course.add_doubling(packages=["Heavy_Lifting>=3", "<4", "threaded"])
    program = course.hand_in("student", "print(42)")
    graded = course.grader("grade", "--python", python, env={"PATH": ""})
    assert graded.returncode == 2
    assert "It has heavy-lifting 2.1." in graded.stderr
    commands = graded.stderr.replace('"', "'").splitlines()[-2:]
    assert commands == [
        f"    '{python}' -m ensurepip",
        f"    '{python}' -m pip install 'Heavy_Lifting<4,>=3' absent",
    ]
    checked = course.grader("check", program, "--python", python)
    assert checked.returncode == 2
    assert "Aby je zainstalować, uruchom:" in checked.stderr


@pytest.mark.in_process
@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("[sklearn]", "scikit-learn, not sklearn"),
        ("numpy pandas", "takes names as in"),
        ("['a===$(b)']", "takes names"),
    ],
)
def test_a_name_that_pip_would_not_take_is_refused(course, written, said):
    course.put("grader.yaml", f"packages: {written}")
    course.add_doubling()
    refused = course.grader("validate")
    assert refused.returncode == 2
    assert said in refused.stderr


@pytest.mark.in_process
def test_the_list_goes_into_the_bundle_and_the_autograder(course):
    course.put("grader.yaml", "packages: [PyYAML>=6]")
    course.add_doubling(packages=["click"], languages=["python"])
    bundle = course.packed("bundle")
    assert b'python -m pip install "PyYAML>=6" click' in bundle["README.txt"]
    assert course.as_bundled()["packages"] == ["PyYAML>=6", "click"]
    if sys.platform != "win32":  # Under Wine the grader is not installed, so it knows no requirements.
        needed = course.packed("gradescope", may_warn=True)["requirements.txt"]
        assert needed.endswith(b"\nPyYAML>=6\nclick\n")


@pytest.mark.in_process
def test_another_missing_package_needs_review_unless_it_is_misspelt(course):
    call = {"call": "f()", "returns": "1"}
    optional = "raise ImportError(\"Missing optional dependency 'xlrd'. Install xlrd.\")"
    expected = {
        row("import nunpy"): "graded",
        row("import panda as pd"): "graded",
        row("import tabluate", packages="tabulate"): "graded",
        row("import not_installed", packages="tabulate"): "needs_review",
        row(optional): "needs_review",
        row(
            notebook("import not_installed as n", "def f(): return n.one"), call, extension="ipynb"
        ): "needs_review",
        row(
            notebook("import not_installed\nimport math", "def f(): return math.floor(1)"),
            call,
            extension="ipynb",
        ): "needs_review",
        row(notebook("import not_installed", "def f(): return 1"), call, extension="ipynb"): "graded",
    }
    assert {each: result["status"] for each, result in grade_rows(course, expected).items()} == expected


@pytest.mark.slow
def test_doctor_tries_each_package(course, python):
    course.add_doubling(packages=["heavy-lifting", "broken", "absent"])
    said = " ".join(course.grader("doctor", "--python", python).stdout.split())
    assert "yes heavy-lifting: 2.1 MISSING broken: " in said
    assert "a library is missing MISSING absent: not installed" in said
    assert "install" in said.partition("not installed")[2]


ANALYSIS = """\
import os
import matplotlib
matplotlib.use("TkAgg")
import numpy as np, pandas as pd, seaborn as sns
sns.barplot(pd.DataFrame({"a": [1, 2]})).set_title("Żółć", family="Arial").figure.savefig("a.png")
matplotlib.pyplot.show()
print(pd.Timestamp("2024-07-01 12:00", tz="UTC").tz_convert("Europe/Warsaw").hour)
print(int(np.linalg.det(np.eye(300))), sorted(name for name in os.listdir() if "task" not in name))
"""


@pytest.mark.slow
@pytest.mark.parametrize("runner", ["warm", "cold"])
def test_the_data_libraries_work_with_the_default_limits(course, runner):
    require_packages("numpy", "pandas", "matplotlib", "seaborn")
    draw = "import numpy as np\nprint(np.random.randint(1000))"
    rows = [
        row(ANALYSIS, {"output": "14\n1 ['a.png']"}, packages="seaborn"),
        row(draw, {"seed": 1, "output": "37"}, packages="numpy"),
        row(
            f"{draw}\nnp.random.seed(1)",
            *[{"call": "np.random.randint(1000)", "returns": "37"}] * 2,
            packages="numpy",
        ),
    ]
    for result in grade_rows(course, rows, "--runner", runner, "-j", 1).values():
        assert {case["message"] + case["error"] for case in result["cases"]} == {""}


@pytest.mark.slow
@linux_only
def test_numpy_draws_anew_in_every_fork(tmp_path):
    require_packages("numpy")
    source = "import numpy.random\nprint(numpy.random.random())"
    with engines.open_runner(tmp_path, "warm") as engine:
        printed = {engines.run(engine, source, packages=("numpy",)).printed for _ in range(3)}
        returned = engines.values_of_calls(engine, source, ["numpy.random.random()"] * 3, packages=("numpy",))
    assert len(printed) == len(set(returned)) == 3
