"""What this computer lacks is a review; what only looks like that is still the student's mistake."""

import json
import sys

import pytest

from support.course_folder import DOUBLER, InProcessCourse
from support.tools import require_tool

C_DOUBLER = '#include <stdio.h>\nint main(void) { int n; scanf("%d", &n); printf("%d", 2 * n); }\n'
LACKING = {
    "package": "import no_such_package\n",
    "package-near-a-module": "import ujson_\nimport lxml_\n",
    "submodule": "from no_such_package.linalg import det\n",
    "late-import": "def f():\n    import no_such_package\nf()\n",
}
# Each with the version that it needs.
NEWER = {
    "same-quotes": ((3, 12), 'd = {"n": 1}\ns = f"{d["n"]:>{d["n"]}} {{a}} {d!r} {d = }"\n'),
    "backslash": ((3, 12), "s = f\"{'\\n'.join('ab')}\"\n"),
    "field-on-two-lines": ((3, 12), 's = f"{1 +\n 2}"  # it\'s "fine"\n'),
    "generics": (
        (3, 12),
        "type Row[T] = list[T]\ndef first[T: (int, list[str])](a: T) -> T:\n    return a\n",
    ),
    "except-star": ((3, 11), "try:\n    pass\nexcept* ValueError:\n    pass\n"),
    "bare-exceptions": ((3, 14), "try:\n    pass\nexcept ValueError, TypeError:\n    pass\n"),
    "template": ((3, 14), 's = t"{1}"\n'),
    "hint-of-own-class": ((3, 14), "class Node:\n    def add(self, other: Node) -> Node:\n        pass\n"),
    "function": ((3, 12), "from itertools import batched\n"),
    "attribute": ((3, 12), "import math\nmath.sumprod([], [])\n"),
    "method": ((3, 12), "(1).is_integer()\n"),
}
MISTAKEN = {
    "swapped-letters": "import maht\n",
    "capital": "import Math\n",
    "one-letter-more": "import maths\n",
    "function-as-module": "import math.sqrt\n",
    "open-field": 'print(f"{1")\n',
    "empty-field": 'print(f"{}")\n',
    "lone-brace": 'print(f"1}")\n',
    "bad-field": 'print(f"{1 +}")\n',
    "new-syntax-and-a-mistake": 'd = {"n": 1}\nif f"{d["n"]}"\n    pass\n',
    "return-outside": "return 1\n",
    "unknown-attribute": "import math\nmath.root(4)\n",
    "unknown-name": "x: int = Node\n",
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    course = InProcessCourse(tmp_path_factory.mktemp("lacks"))
    course.add_doubling()
    for name, start in (LACKING | {name: start for name, (_, start) in NEWER.items()} | MISTAKEN).items():
        course.hand_in(name, start + DOUBLER)
    return course.results()


@pytest.mark.parametrize("name", LACKING)
def test_a_missing_package_needs_review(results, name):
    assert (results[name]["status"], results[name]["score"]) == ("needs_review", None)
    assert "which this computer lacks" in results[name]["notes"][0]


@pytest.mark.parametrize("name", NEWER)
def test_newer_python_passes_or_needs_review(results, name):
    is_new_enough = sys.version_info >= NEWER[name][0]
    assert results[name]["score"] == (1 if is_new_enough else None)
    assert is_new_enough or "newer Python" in results[name]["notes"][0]


@pytest.mark.parametrize("name", MISTAKEN)
def test_a_plain_mistake_is_still_a_zero(results, name):
    assert (results[name]["status"], results[name]["score"]) == ("graded", 0)


@pytest.mark.in_process
@pytest.mark.parametrize(
    ("path", "score"),
    [
        ("data\\n.txt", None),
        ("data/N.txt", None),
        ("C:\\Users\\me\\n.txt", None),
        ("/home/me/n.txt", None),
        ("data\\m.txt", 0),
        ("n.txt", 0),
    ],
)
def test_a_path_that_works_only_at_home_needs_review(course, path, score):
    course.add_exercise({"cases": [{"files": {"data/n.txt": "1"}, "output": "1"}]})
    course.hand_in("student", f"print(open({path!r}).read())")
    assert course.results()["student"]["score"] == score


@pytest.mark.in_process
def test_a_package_that_pandas_asks_for_is_named(course):
    course.add_doubling()
    course.hand_in("student", "raise ImportError('matplot' + 'lib is required for plotting')")
    assert "needs matplotlib," in course.results()["student"]["notes"][0]


@pytest.mark.in_process
def test_the_note_gives_no_hidden_input_away(course):
    course.add_exercise({"cases": [{"input": "secret_word", "output": "", "hidden": True}]})
    course.hand_in("student", "__import__(input())")
    [note] = course.results()["student"]["notes"]
    assert "a module" in note and "secret" not in note


@pytest.mark.in_process
@pytest.mark.parametrize(
    "tool, file, source, score",
    [
        ("gcc", "task.c", "#include <no_such/library.h>\n" + C_DOUBLER, None),
        ("gcc", "task.c", '#include "stdafx.h"\n' + C_DOUBLER, None),
        ("gcc", "task.c", "unsigned __int64 big;\n" + C_DOUBLER, None),
        ("gcc", "task.c", "char s[9];\n" + C_DOUBLER.replace("int n;", "int n; itoa(1, s, 10);"), None),
        ("g++", "task.cpp", "char s[9];\n" + C_DOUBLER.replace("int n;", "int n; strrev(s);"), None),
        ("gcc", "task.c", "#include <stdoi.h>\n" + C_DOUBLER, 0),
        ("gcc", "task.c", '#include "mine.h"\n' + C_DOUBLER, 0),
        ("node", "task.js", 'const ask = require("prompt-sync")();', None),
        ("node", "task.js", 'require("./mine");', 0),
        ("javac", "Task.java", "import org.example.Maths;\npublic class Task {}", None),
    ],
)
def test_other_languages(course, tool, file, source, score):
    require_tool(tool)
    course.add_doubling()
    course.hand_in("student", source, file)
    [student] = json.loads(course.grader("grade", "--format", "json").stdout)["students"]
    assert student["score"] == score
