import os
import re
import subprocess
import sys

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from support.classes import (
    LOOPING,
    MISSING,
    RIGHT,
    UNCLEAR,
    UNCLEAR_NOTE,
    WRONG,
    add_doubling,
    graded,
    hand_in_export,
    hand_in_folders,
    width_of,
)
from support.tables import BRIEF, as_yaml, new_course

ONLY_ODD = "n = int(input())\nprint(n % 2 * 2 * n)\n"
MARKDOWN = ["007", "a|b", "<b>x</b>", "*x* _y_ `z`", "[x](y)", "a\\|b", "&amp;", "1e5"]
needs_a_terminal = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")


def row_of(name, table):
    return next(line for line in table.splitlines() if line.startswith(f"{name} ")).split()


def table_of(course, works, count=3, hand_in=hand_in_folders, **keys):
    add_doubling(course, count, **keys)
    hand_in(course, works)
    return graded(course)


def table_of_several(course, count, works, **keys):
    """A student has a program for each exercise in turn, `MISSING`, or `UNCLEAR`."""
    ids = [f"task-{number}" for number in range(count)]
    for id in ids:
        add_doubling(course, 2, id, **keys)
    for student, programs in works.items():
        for id, work in zip(ids, programs, strict=True):
            files = (
                {f"{id}-{name}": work[name] for name in work}
                if isinstance(work, dict)
                else {f"{id}.py": work}
            )
            for name, source in files.items():
                course.hand_in(student, source, name)
    return graded(course)


def test_one_exercise_gives_students_by_cases_and_the_class_figures(course):
    table = table_of(
        course,
        {"007": RIGHT, "odd": ONLY_ODD, "loop": LOOPING, "gone": MISSING, "twice": UNCLEAR},
        limits=BRIEF,
    )
    assert row_of("007", table) == ["007", "3/3", "✓", "✓", "✓"]
    assert row_of("odd", table) == ["odd", "2/3", "✓", "✗", "✓"]
    assert row_of("loop", table) == ["loop", "0/3", "T", "T", "T"]
    assert row_of("gone", table) == ["gone", "0/3", "missing"]
    assert row_of("twice", table) == ["twice", "?/3", "review"]
    text = " ".join(table.split())
    assert "Mean 1.67, median 2, out of 3 (3 students). Not counted: 1 under review, 1 with nothing" in text
    assert all(
        part in text for part in ("T time limit", "1 67% case-1", "2 33% case-2", f"twice: {UNCLEAR_NOTE}")
    )


def test_several_exercises_show_which_verdict_cost_the_points(course):
    table = table_of_several(
        course, 3, {"a": [RIGHT, ONLY_ODD, LOOPING], "b": [RIGHT, MISSING, UNCLEAR]}, limits=BRIEF
    )
    assert row_of("a", table) == ["a", "3/6", "2", "✓", "1", "✗", "0", "T"]
    assert row_of("b", table) == ["b", "?/6", "2", "✓", "missing", "review"]
    assert "task-1: 0% case-2; 100% case-1" in table


def test_exercises_that_nobody_handed_in_give_way_when_room_is_short(course, tmp_path_factory):
    table = table_of_several(course, 40, {"a": [RIGHT] + [MISSING] * 39})
    assert row_of("a", table) == ["a", "2/80", "2", "✓"]
    assert re.search(r"Nobody handed in: task-1, task-(2|10),", table)
    tight = table_of_several(
        new_course(tmp_path_factory), 9, {"a": [RIGHT] * 9, "b": [MISSING] * 8 + [UNCLEAR]}
    )
    assert row_of("b", tight) == ["b", "?/18", *"--------?"] and "- missing" in tight


def test_fifty_cases_fit_one_row_and_long_names_stay_whole(course):
    names = [f"Student with a long name that differs only at its end {letter}" for letter in "AB"]
    table = table_of(course, dict.fromkeys([*names, "学生" * 30], RIGHT), 50)
    assert max(map(width_of, table.splitlines())) <= 80
    assert sum(line.count("✓") == 50 for line in table.splitlines()) == 3
    assert all(name in " ".join(re.sub("50/50|✓", "", table).split()) for name in names)


@settings(max_examples=12)
@given(
    names=st.lists(st.text(max_size=50), min_size=4, max_size=15),
    cases=st.integers(3, 130),
    width=st.integers(40, 120),
    encoding=st.sampled_from(["utf-8", "cp1250", "ascii"]),
)
@example(names=["学生" * 25, "ż\x1b" * 25], cases=130, width=40, encoding="utf-8")
@example(names=["学生" * 25, "ż\x1b" * 25], cases=101, width=41, encoding="cp1250")
def test_any_table_fits_the_console_and_loses_no_verdict(tmp_path_factory, names, cases, width, encoding):
    course = new_course(tmp_path_factory)
    add_doubling(course, cases, forbid=["print"])
    hand_in_export(course, {(f"s{number}", name): RIGHT for number, name in enumerate(names)})
    course.put(
        "decisions.yaml", as_yaml({"late": [{"student": "s0", "penalty": 1, "reason": names[0] + "."}]})
    )
    env = os.environ | {"COLUMNS": str(width), "PYTHONIOENCODING": encoding}
    table = subprocess.check_output(course.command("grade"), cwd=course.root, env=env).decode(encoding)
    lines = table.replace(os.linesep, "\n").split("\n")
    assert all(line.isprintable() and width_of(line) <= width for line in lines)
    marks = [line.rpartition(f"0/{cases}")[2] for line in lines if f"0/{cases}" in line]
    assert "".join(marks).count("R") == cases * len(names)


def test_names_that_read_alike_are_told_apart(course):
    who = [("11", "Student A"), ("12", "Student A"), "é", "e\u0301", "a b", "a  b"]
    rows = table_of(course, dict.fromkeys(who, RIGHT), hand_in=hand_in_export).splitlines()
    names = [" ".join(row.partition("3/3")[0].split()) for row in rows if "3/3" in row]
    assert names[-2:] == ["Student A (11)", "Student A (12)"]
    assert len(set(names)) == 6 and "é" not in names


def test_a_large_class_gets_a_short_summary(course):
    legacy = (WRONG + "import words").encode()
    works = {f"s{n}": {f"v{n}.py": legacy, "words.py": "# żółć".encode("cp1250")} for n in range(300)}
    add_doubling(course, forbid=["print"])
    hand_in_folders(course, works)
    table = graded(course)
    summary = table.partition("Mean")[2]
    assert summary.count("read as cp1250") == 1 and summary.count("all 300 students") == 2
    assert "More notes like these: 296" in summary and len(summary.splitlines()) < 25
    assert table.count("Student ") > 5


def test_everyone_under_review_is_named(course):
    table = table_of(course, {f"s{n}x": UNCLEAR for n in range(40)} | {"a": RIGHT})
    assert all(f"s{n}x" in table.partition("Needs your review")[2] for n in range(40))


def test_a_rate_reads_100_only_when_everybody_passes(course):
    assert "99% case-1" in table_of(course, {f"s{n}": RIGHT for n in range(299)} | {"last": WRONG}, 1)


def test_grades_and_an_empty_class(course):
    add_doubling(course)
    course.put("grader.yaml", "grade_bands: {6: 100, 1: 0}")
    (course.root / "submissions").mkdir()
    empty = course.grader("grade")
    assert empty.returncode == 2 and "No student" in empty.stderr
    assert row_of("a", table_of(course, {"a": RIGHT}))[:3] == ["a", "3/3", "6"]


@pytest.fixture(scope="module")
def markdown_rows(tmp_path_factory):
    """The cells of each row, as the kind and the text of their parts."""
    course = new_course(tmp_path_factory)
    add_doubling(course, 2)
    hand_in_export(course, dict.fromkeys(MARKDOWN, ONLY_ODD))
    rows = []
    for token in MarkdownIt().enable("table").parse(graded(course, "--format", "markdown")):
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline" and rows:
            rows[-1].append([(part.type, part.content) for part in token.children])
    return rows


@pytest.mark.parametrize("name", MARKDOWN)
def test_markdown_keeps_names_as_text(markdown_rows, name):
    assert [[("text", text)] for text in (name, "1/2", "✓", "✗")] in [row[:4] for row in markdown_rows]


def on_a_terminal(course, **env):
    import pty

    ours, theirs = pty.openpty()
    env = os.environ | {"TERM": "xterm", "NO_COLOR": "", "PYTHONIOENCODING": "utf-8"} | env
    with open(ours, "rb", buffering=0) as screen, open(theirs, "wb") as terminal:
        subprocess.run(course.command("grade"), cwd=course.root, env=env, stdout=terminal, stderr=terminal)
        os.write(theirs, b"THE END")
        shown = b""
        while b"THE END" not in shown:
            shown += screen.read(4096)
    return shown.decode()


@needs_a_terminal
def test_only_a_terminal_gets_colour_and_a_progress_bar(course):
    course.add_doubling()
    course.hand_in("a", "print(42)")
    shown = on_a_terminal(course)
    assert "\x1b[32m✓" in shown and "█" in shown
    plain = on_a_terminal(course, NO_COLOR="1", PYTHONIOENCODING="cp1252")
    assert plain.isascii() and "\x1b" not in plain and "####" in plain
    piped = course.grader("grade")
    assert "\x1b" not in piped.stdout and "█" not in piped.stderr


@needs_a_terminal
def test_colour_adds_only_paint(course):
    plain = table_of(course, {"a": RIGHT, "b\x1b[2J": WRONG, "c": MISSING})
    # The progress bar ends by going back to the start of its line.
    painted = on_a_terminal(course, COLUMNS="80").replace("\r\n", "\n").rpartition("\r")[2]
    assert "\x1b[31m✗" in painted
    assert re.sub(r"\x1b\[[\d;]+m", "", painted).startswith(plain)
    assert "\x1b" not in plain
