"""A notebook's cells run as in Jupyter, and one that fails is named."""

import pytest

from support.course_folder import InProcessCourse
from support.notebooks import notebook
from support.tables import advice_of, grade_rows, row

pytestmark = pytest.mark.in_process

DOUBLE = "def double(n):\n    return 2 * n"
READS, PRINTS = "n = int(input('Number? '))", "print(2 * n)"
CALL = {"call": "double(21)", "returns": "42"}
VARIABLE = {"call": "total", "returns": "42"}


def called(*cells, case=CALL, **keys):
    return row(notebook(*cells), case, extension="ipynb", **keys)


def started(*cells, case=None, **keys):
    return row(notebook(*cells), *filter(None, [case]), extension="ipynb", **keys)


def total(*cells, **keys):
    return called(*cells, case=VARIABLE, **keys)


WITHOUT_A_NOTE = {
    "line magics": called("%matplotlib inline\n%load_ext autoreload\n!pip install \\\n  x\n" + DOUBLE),
    "indented magics": total("for total in [42]:\n    !echo it's {total}\n    %time\nif total:\n  len?"),
    "bare magics": called("pip install numpy", "ls", DOUBLE, "double?", "?double", "%timeit double(1)"),
    "timed": total(DOUBLE, "%time half = double(\n  5)\ntotal = %time double(half + 11)"),
    "timed cell": total("\n%%time\n%%capture\ntotal = 42"),
    "other languages": total("total = 42", "%%bash\ntotal=1", "%%html\n<b>'</b>", "%%timeit\ntotal = 0"),
    "shell's answer": total("files = !ls\ntotal = 42"),
    "percent": total("total = (142\n% 100)\ntotal = total \\\n% 100\nassert (total\n!= 1)"),
    "percent beside a magic": total("%pwd\ntotal = max(142 # (\n% 100, 0)\nx = 7; x %= 4; y = x %2"),
    "in a text": total("!ls\ntotal = 39 + '''\n%a\n!b = %c\nd?\n'''.count('%') + len('?') # x?"),
    "display": called(
        "from IPython.display import *\nimport IPython.display as d", "display(HTML(''))", DOUBLE
    ),
    "get_ipython": called("get_ipython().run_line_magic('matplotlib', 'inline')\ndisplay(1)\n" + DOUBLE),
    "colab": called("from google.colab import drive\ndrive.mount('/content/drive')\n" + DOUBLE),
    "colab or not": total(
        "try:\n    import google.colab\n    total = 0\nexcept ImportError:\n    total = 42"
    ),
    "uploaded": called(
        "from google.colab import files\ntotal = int(files.upload()['n.txt'])",
        case=VARIABLE | {"files": {"n.txt": "42"}},
    ),
    "otter": called("import otter\ngrader = otter.Notebook()\n" + DOUBLE, "grader.check('q1')"),
    "await": total("import asyncio", "total = await asyncio.sleep(0, 42)"),
    "future": called("x = 1", "from __future__ import annotations", DOUBLE.replace("(n)", "(n: Later)")),
    "pasted": total("  half = 21\n  if half:\n    pass", ">>> total = 2 * half"),
    "written module": called("%%writefile tools.py\n" + DOUBLE, "from tools import double"),
    "written itself": called("%%writefile task0.py\n" + DOUBLE, "!python task0.py", "%run task0.py"),
    "written data": total(
        "%%writefile n.txt\n4",
        "%%writefile -a n.txt\n2",
        "total = int(''.join(open('n.txt').read().split()))",
    ),
    "sample data": called(
        "%%writefile n.txt\n1",
        "total = int(open('n.txt').read())",
        case=VARIABLE | {"files": {"n.txt": "42"}},
    ),
    "commented magic": called("# %%writefile old.py\n" + DOUBLE),
    "run": called("%run ./tools.ipynb", siblings={"tools.ipynb": notebook("%time x = 1", DOUBLE)}),
    "exit": called("import sys\nsys.exit(1)", "exit()", DOUBLE),
    "tried out": called(
        "def ask():\n    return 2 * int(input())", "ask()", case={**CALL, "call": "ask()", "input": "21"}
    ),
    "scratch output": called(DOUBLE, "print(double(1))", case={"call": "print(double(21))", "output": "42"}),
    "program": started(READS, "n", "display(n)", "if __name__ == '__main__':\n    " + PRINTS),
    "captured": started("%%capture kept\nprint('noise')", READS, "assert kept.stdout\n" + PRINTS),
    "exit that ends": started(READS, "if n > 0:\n    print(42)\n    exit()", "print('negative')"),
    "exit above": started("exit()", READS, PRINTS),
    "dialogue": started(
        "!ls", READS, PRINTS, case={"dialogue": [{"expect": "Number"}, {"send": "21"}, {"expect": "42"}]}
    ),
    "chance": started("import random", "print(random.randint(1, 50))", case={"random": [42], "output": "42"}),
    "forbidden in a magic": called(DOUBLE, "%timeit sorted([])", forbid=["sorted"]),
}
WITH_A_NOTE = {
    started(
        "print('trying')\n1 / 0",
        "open('out', 'w').write('42')",
        case={"output_files": {"out": "42"}, "ignore_output": True},
    ): "Cell 2 stopped",
    started(
        "print('trying')\nprint(x)",
        "import turtle\nturtle.fd(9)",
        case={"draws": "turtle", "ignore_picture": True},
    ): "Cell 2 stopped",
    called(*"abcdef", DOUBLE): "These cells failed too: 5, 6, 7.",
    called("x = 1 / 0", "y = x", "typo", "print(y)", DOUBLE): "These cells failed too: 3, 5.",
    called("x = '\0'", DOUBLE): "Cell 2",
    called(DOUBLE, "x = 1\n1 / 0"): "Cell 3 stopped with ZeroDivisionError on its line 2: 1 / 0",
    called(
        "no (Python", DOUBLE, require=["def"]
    ): "Cell 2 did not run, because of a syntax error on its line 1",
    called("name = input()", DOUBLE): "Cell 2 stopped on its line 1, where it asks for input",
    started(READS + "\nnn", PRINTS, "print(nn)"): "Cell 4 stopped with NameError",
    started(READS, PRINTS, "input()"): "Cell 4 stopped on its line 1, where it asks for input",
    started(READS, PRINTS + "\ninput()"): "This was forgiven",
    started("1 / 0", READS, case={"input": "1", "output": ""}): "Cell 2 stopped",
}
FAILING = {
    started("while True:\n    print(2 * int(input()))"): "line 2 of cell 2",
    called("x = 1", "def double(n):\n    return n + nn"): "NameError on line 2 of cell 3.",
    called("1 / 0", "def double(n)\n    return 2 * n"): "does not define double. Cell 3 did not run",
    total(
        "x = 0\nhalf = 1 / x", "1 + ''", "total = 2 * half"
    ): "Cell 2 stopped with ZeroDivisionError on its line 2",
    total(
        "total = 21", "import math\nmath.sqrt(-1)\ntotal *= 2"
    ): "returned 21. Cell 3 stopped with ValueError",
    started(READS, PRINTS + "\n[][0]"): "IndexError on line 2 of cell 3.",
    started(READS, "print(2 * m)"): "Cell 3 stopped with NameError on its line 1: print(2 * m)",
    started(
        READS, "if 1 / n > 1:\n    print('small')", case={"input": "0", "output": ""}
    ): "ZeroDivisionError",
    started(READS, "if n:\n    raise SystemExit(3)", PRINTS): "exit status 3",
    called(
        "bad (", "%%time\nx = 1\n%time sorted([])", DOUBLE, forbid=["sorted"]
    ): "used on line 3 of cell 3.",
    called("%%writefile tools.py\ndouble = eval", DOUBLE, forbid=["eval"]): "used on line 2 of cell 2.",
    called("while 1 1: pass", DOUBLE, require=["while"]): "requires while",
}
FOR_REVIEW = {
    called("import no_such_package\n" + DOUBLE): "needs no_such_package",
    total("total = int(open('/content/drive/MyDrive/n.txt').read())"): "Colab",
    total("!unzip data.zip", "total = int(open('n.txt').read())"): "shell",
}
UNRELATED = called("import no_such_package", "n = 1 / 0", "def double(n):\n    return n")
TRIED_OUT = called("def double(n):\n    return n[0]", "if double(1):\n    double = abs")
NOT_PRINTED = started(READS, "2 * n")
SYNTAX = called("x = 1\n\n", "y = 2\ndef double(n):\nreturn 2 * n")
SLOW, BRIEF = "import time\nwhile time.process_time() < 5: pass", {"time": 0.2, "loading": 0.2}
STOPPED = {
    called(DOUBLE, SLOW, "x = 1", limits=BRIEF): "stopped in cell 3.",
    started(SLOW, READS, PRINTS, limits=BRIEF): "stopped in cell 2.",
}


@pytest.fixture(scope="module", params=["warm", pytest.param("cold", marks=pytest.mark.slow)])
def graded(request, tmp_path_factory):
    rows = [
        *WITHOUT_A_NOTE.values(),
        *WITH_A_NOTE,
        *FAILING,
        *FOR_REVIEW,
        *STOPPED,
        UNRELATED,
        TRIED_OUT,
        NOT_PRINTED,
        SYNTAX,
    ]
    course = InProcessCourse(tmp_path_factory.mktemp("course"))
    return grade_rows(course, rows, *["--runner", "cold"] * (request.param == "cold"))


def test_what_only_jupyter_knows_does_no_harm(graded):
    said = {name: (graded[each]["score"], graded[each]["notes"]) for name, each in WITHOUT_A_NOTE.items()}
    assert said == dict.fromkeys(WITHOUT_A_NOTE, (1, []))


def test_a_scratch_cell_that_fails_is_only_noted(graded):
    for each, note in WITH_A_NOTE.items():
        assert graded[each]["score"] == 1 and note in " ".join(graded[each]["notes"]), graded[each]


def test_a_failure_names_its_cell(graded):
    for each, message in FAILING.items():
        assert graded[each]["score"] == 0 and message in graded[each]["cases"][0]["message"], graded[each]


def test_a_time_out_names_its_cell(graded):
    for each, advice in STOPPED.items():
        case = graded[each]["cases"][0]
        assert case["verdict"] == "time_limit" and advice in advice_of(case)
        assert "grader-cell" not in str(case)


def test_what_this_computer_lacks_needs_review(graded):
    for each, note in FOR_REVIEW.items():
        assert graded[each]["status"] == "needs_review" and note in graded[each]["notes"][0], graded[each]


def test_a_cell_that_has_no_part_in_a_failure_is_not_blamed(graded):
    assert graded[TRIED_OUT]["cases"][0]["message"].endswith("TypeError on line 2 of cell 2.")
    assert graded[UNRELATED]["score"] == 0
    assert graded[UNRELATED]["cases"][0]["message"] == "The call should return 42, but returned 21."


def test_neither_a_cells_value_nor_its_saved_output_is_printed(graded):
    assert graded[NOT_PRINTED]["score"] == 0 and "print()" in advice_of(graded[NOT_PRINTED]["cases"][0])


def test_pythons_own_words_count_lines_within_the_cell(graded):
    error = graded[SYNTAX]["cases"][0]["error"]
    assert '.ipynb", cell 3, line 3' in error and "definition on line 2" in error
