import json
import re
from itertools import pairwise

import pytest

from support.classes import add_doubling, graded, width_of
from support.tables import ECHO, as_yaml, echo_case, new_course

TEXTS = {
    "wide": ("学生\t1 ab\n", "学生\t1 aX\n"),
    "invisible": ("a b\n" * 60, "a b\n" * 39 + "a\u200bb\n" + "a b\n" * 20),
    "long": ("a" * 5000 + "b" + "c" * 5000, "a" * 5000 + "X" + "c" * 5000),
}
BOARDS = {
    "small": ("#..\n...\n..#\n", "...\n...\n.##\n"),
    "misshapen": ("..\n..\n", "...\n"),
    "wide board": ("." * 40 + "\n", "#" + "." * 39 + "\n"),
    "debug": ("..\n", "debug\n..\n"),
}


@pytest.fixture(scope="module")
def explained(tmp_path_factory):
    """The lines on each case, from Gradescope's format: it explains every case as `check` explains one."""
    course = new_course(tmp_path_factory)
    for id, outputs in {"texts": TEXTS, "boards": BOARDS}.items():
        cases = [echo_case(*pair) | {"name": name} for name, pair in outputs.items()]
        course.add_exercise(as_yaml({"cases": cases, "grid": id == "boards"}), id=id)
        course.hand_in("student", ECHO, f"{id}.py")
    tests = json.loads(graded(course, "--format", "gradescope"))["tests"]
    return {test["name"].partition(": ")[2]: test["output"].split("\n") for test in tests}


def marked_characters(lines):
    """What stands above each caret."""
    found = []
    for above, line in pairwise(lines):
        if line.endswith("^"):
            columns = range(line.index("^"), len(line))
            found.append("".join(c for i, c in enumerate(above) if width_of(above[:i]) in columns))
    return found


def test_the_caret_stands_under_the_first_difference_after_wide_and_escaped_characters(explained):
    assert marked_characters(explained["wide"]) == ["b", "X"]


def test_an_invisible_character_far_down_is_shown_and_named(explained):
    lines = explained["invisible"]
    assert marked_characters(lines)[1] == "\\u200b"
    assert "ZERO WIDTH SPACE" in " ".join(" ".join(lines).split())
    assert any(line.startswith("   40 │") for line in lines) and len(lines) < 45


def test_a_long_line_is_cut_around_the_difference(explained):
    lines = explained["long"]
    assert marked_characters(lines) == ["b", "X"]
    assert max(map(width_of, lines)) <= 80


def test_boards_stand_side_by_side_with_every_wrong_cell_marked(explained):
    lines = explained["small"]
    start = next(i for i, line in enumerate(lines) if "Wrong cells" in line)
    rows = [line.split() for line in lines[start + 1 : start + 4]]
    assert rows == [["#..", "...", "X··"], ["...", "...", "···"], ["..#", ".##", "·X·"]]


def test_missing_rows_and_extra_cells_count_as_wrong(explained):
    lines = explained["misshapen"]
    start = next(i for i, line in enumerate(lines) if "Wrong cells" in line)
    assert [line.split()[-1] for line in lines[start + 1 : start + 3]] == ["··X", "XX"]


def test_wide_boards_are_stacked_and_other_output_is_no_board(explained):
    stacked = explained["wide board"]
    assert "  X" + "·" * 39 in stacked
    assert not any("Wrong cells" in line for line in explained["debug"])


def test_an_error_is_the_same_if_its_place_and_class_are(course):
    add_doubling(course, 4)
    file = course.put("task.py", "if (n := input()) == '3': raise ValueError(n)\nraise ValueError(n)")
    shown = course.grader("check", file).stdout
    assert re.findall(r"(case-\d): runtime error|in the same way: (\d)", shown) == [
        ("case-1", ""),
        ("", "2"),
        ("case-3", ""),
    ]
