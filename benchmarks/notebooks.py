"""`grader grade` on a class of pandas notebooks, against executing each once with nbclient, two at a time.

Usage: python benchmarks/notebooks.py [STUDENTS [ROUNDS]]
It needs pandas, nbclient and ipykernel. If `otter` is on the PATH, `otter run` is measured too.
"""

import compileall
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import zipfile
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import nbformat
from grading import FRESH, GRADER, REPOSITORY, in_turns, measure, show, two_at_a_time, write_files
from nbclient import NotebookClient

STUDENTS, REPEATS = 50, 3
CITIES = ("Gdansk", "Krakow", "Lodz", "Poznan", "Warsaw")
SALES = [(CITIES[n * n % 7 % 5], n % 12 + 1, n % 9 + 1, n % 40 + 5) for n in range(2000)]
CELLS = (
    "import numpy as np\nimport pandas as pd",
    "sales = pd.read_csv('sales.csv')\nsales.head()",
    "sales['value'] = sales['units'] * sales['price']\ntotal = int(sales['value'].sum())\ntotal",
    "def by_city(frame_{n}):\n    return frame_{n}.groupby('city')['value'].sum()\n\nby_city(sales)",
    "def in_month(frame, month):\n    return frame[frame['month'] == month]\n\nin_month(sales, 3).describe()",
    "def best(frame, count):\n    return list(by_city(frame).nlargest(count).index)\n\nbest(sales, 2)",
    "def share(values):\n    return values / np.sum(values)",
)
CALLS = (
    "total",
    "list(sales.columns)",
    "by_city(sales).to_dict()",
    "by_city(sales.head(10)).to_dict()",
    "len(in_month(sales, 1))",
    "in_month(sales, 12).head(3).to_dict('list')",
    "len(in_month(sales, 13))",
    "best(sales, 1)",
    "best(sales, 3)",
    "share(np.array([1.0, 3.0])).tolist()",
)


def notebook(number):
    cells = [nbformat.v4.new_code_cell(cell.format(n=number)) for cell in CELLS]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}))


def make_course(root, students):
    data = "city,month,units,price\n" + "".join(",".join(map(str, row)) + "\n" for row in SALES)
    cases = [{"call": call, "files": {"sales.csv": {"file": "sales.csv"}}} for call in CALLS]
    files = {
        "testcases/sales.yaml": json.dumps({"packages": ["numpy", "pandas"], "cases": cases}),
        "testcases/sales.csv": data,
        "reference/sales.ipynb": notebook("x"),
    }
    files |= {f"submissions/student-{n}/sales.ipynb": notebook(n) for n in range(students)}
    write_files(root, files)


def execute(path):
    """It only runs the cells, and tests nothing."""
    beside_data = {"metadata": {"path": str(path.parents[2] / "testcases")}}
    NotebookClient(nbformat.read(path, 4), resources=beside_data).execute()


def make_autograder(otter, course):
    """The same calls as otter's tests, with the reference's answers."""
    folder = course / "otter"
    (folder / "tests").mkdir(parents=True)
    shutil.copy(course / "testcases/sales.csv", folder)
    code = [*(cell.format(n="x") for cell in CELLS), *(f"print(repr({call}))" for call in CALLS)]
    answers = subprocess.check_output([sys.executable, "-c", "\n".join(code)], cwd=folder, text=True)
    for number, (call, answer) in enumerate(zip(CALLS, answers.splitlines(), strict=True)):
        suite = {"type": "doctest", "cases": [{"code": f">>> {call}\n{answer}\n"}]}
        test = {"name": f"q{number}", "points": 1, "suites": [suite]}
        (folder / f"tests/q{number}.py").write_text(f"OK_FORMAT = True\ntest = {test!r}\n")
    subprocess.run([otter, "generate", "sales.csv"], cwd=folder, check=True, capture_output=True)
    assert zipfile.is_zipfile(folder / "autograder.zip")

    def grade(path):
        # Its kernel must be its own Python's.
        environment = os.environ | {
            "PATH": str(Path(otter).resolve().parent) + os.pathsep + os.environ["PATH"]
        }
        with tempfile.TemporaryDirectory() as output:
            command = [otter, "run", "-a", folder / "autograder.zip", "-o", output, path]
            subprocess.run(command, check=True, capture_output=True, env=environment)
            tests = json.loads(Path(output, "results.json").read_text())["tests"]
        assert sum(test.get("score", 0) for test in tests) == len(CALLS), tests

    return grade


def main(course, students=STUDENTS, repeats=REPEATS):
    compileall.compile_dir(REPOSITORY / "grader", quiet=2)
    make_course(course, students)
    graded = json.loads(subprocess.check_output([GRADER, "grade", "--format", "json"], cwd=course))
    assert [student["score"] for student in graded["students"]] == [len(CALLS)] * students
    paths = sorted(course.glob("submissions/*/*.ipynb"))
    others = {"nbclient": lambda: two_at_a_time(ProcessPoolExecutor, execute, paths)}
    if otter := shutil.which("otter"):
        grade = make_autograder(otter, course)
        others["otter"] = lambda: two_at_a_time(ThreadPoolExecutor, grade, paths)
    rounds = in_turns(
        repeats,
        **others,
        fresh=lambda: measure(course, *FRESH)[0],
        cached=lambda: measure(course, "grade")[0],
    )
    for name in others:
        print(f"{name:18}{statistics.median(each[name] for each in rounds):7.3f} s")
        show("grade --no-cache", rounds, "fresh", name, "fresh")
    show("regrade", rounds, "cached", "nbclient", "cached")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary), *map(int, sys.argv[1:]))
