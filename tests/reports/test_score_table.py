import os
import re
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from grader.model.message import say
from grader.model.results import Gradebook, StudentResult
from grader.reports.markdown_report import render_markdown
from grader.reports.score_table import render_table
from grader.reports.style import Style
from grader.reports.text_layout import width_of

from support.judged_class import class_of, doubling, judged, looping, right, wrong


def only_odd(case):
    return case.output if int(case.input) % 2 else "0\n"


def row_of(name, table):
    return next(line for line in table.splitlines() if line.startswith(f"{name} ")).split()


def several(count, behaviours):
    exercises = tuple(doubling(2, f"task-{number}") for number in range(count))
    students = (
        StudentResult(name, name, tuple(map(judged, exercises, each))) for name, each in behaviours.items()
    )
    return Gradebook(exercises, tuple(students))


def test_one_exercise_gives_students_by_cases_and_the_class_figures():
    behaviours = {"007": right, "odd": only_odd, "loop": looping, "gone": "missing", "twice": "Two files."}
    table = render_table(class_of(doubling(), behaviours))
    assert row_of("007", table) == ["007", "3/3", "✓", "✓", "✓"]
    assert row_of("odd", table) == ["odd", "2/3", "✓", "✗", "✓"]
    assert row_of("loop", table) == ["loop", "0/3", "T", "T", "T"]
    assert row_of("gone", table) == ["gone", "0/3", "missing"]
    assert row_of("twice", table) == ["twice", "?/3", "review"]
    text = " ".join(table.split())
    assert "Mean 1.67, median 2, out of 3 (3 students). Not counted: 1 under review, 1 with nothing" in text
    assert all(part in text for part in ("T time limit", "1 67% case-1", "2 33% case-2", "twice: Two files."))


def test_several_exercises_show_which_verdict_cost_the_points():
    table = render_table(several(3, {"a": [right, only_odd, looping], "b": [right, "missing", "Why?"]}))
    assert row_of("a", table) == ["a", "3/6", "2", "✓", "1", "✗", "0", "T"]
    assert row_of("b", table) == ["b", "?/6", "2", "✓", "missing", "review"]
    assert "task-1: 0% case-2; 100% case-1" in table


def test_exercises_that_nobody_handed_in_give_way_when_room_is_short():
    table = render_table(several(40, {"a": [right] + ["missing"] * 39}))
    assert row_of("a", table) == ["a", "2/80", "2", "✓"]
    assert "Nobody handed in: task-1, task-2" in table
    tight = render_table(several(9, {"a": [right] * 9, "b": ["missing"] * 8 + ["Why?"]}))
    assert row_of("b", tight) == ["b", "?/18", *"--------?"] and "- missing" in tight


def test_fifty_cases_fit_one_row_and_long_names_stay_whole():
    names = [f"Student with a long name that differs only at its end {letter}" for letter in "AB"]
    table = render_table(class_of(doubling(50), dict.fromkeys([*names, "学生" * 30], right)))
    assert max(map(width_of, table.splitlines())) <= 80
    assert sum(line.count("✓") == 50 for line in table.splitlines()) == 3
    assert all(name in " ".join(re.sub("50/50|✓", "", table).split()) for name in names)


@settings(max_examples=60)
@given(
    names=st.lists(st.text(max_size=50), min_size=1, max_size=3, unique=True),
    cases=st.integers(3, 130),
    width=st.integers(40, 120),
    encoding=st.sampled_from(["utf-8", "cp1250", "ascii"]),
)
def test_any_table_fits_the_console_and_loses_no_verdict(names, cases, width, encoding):
    book = class_of(doubling(cases), dict.fromkeys(names, looping), notes=[say("{note}", note=names[0])])
    table = render_table(book, Style(symbols=encoding == "utf-8", width=width, encoding=encoding))
    lines = table.encode(encoding).decode(encoding).split("\n")
    assert all(line.isprintable() and width_of(line) <= width for line in lines)
    marks = [line.rpartition(f"0/{cases}")[2] for line in lines if f"0/{cases}" in line]
    assert "".join(marks).count("T") == cases * len(names)


def test_names_that_read_alike_are_told_apart():
    who = [("11", "Student A"), ("12", "Student A"), "é", "e\u0301", "a b", "a  b"]
    rows = render_table(class_of(doubling(), dict.fromkeys(who, right))).splitlines()
    names = [" ".join(row.partition("3/3")[0].split()) for row in rows if "3/3" in row]
    assert names[:2] == ["Student A (11)", "Student A (12)"]
    assert len(set(names)) == 6 and "é" not in names


def test_a_large_class_gets_a_short_summary():
    exercise = doubling()
    students = []
    for n in range(300):
        notes = [say("Saved in a legacy encoding."), say("Graded {file}.", file=f"{n}.py")]
        students.append(StudentResult(f"s{n}", f"s{n}", (judged(exercise, wrong, notes),)))
    table = render_table(Gradebook((exercise,), tuple(students)))
    summary = table.partition("Mean")[2]
    assert summary.count("legacy encoding") == 1 and "all 300 students" in summary
    assert "More notes like these: 296" in summary and len(summary.splitlines()) < 25
    assert table.count("Student ") > 5


def test_everyone_under_review_is_named():
    table = render_table(
        class_of(doubling(), {f"s{n}x": "Corrupt archive." for n in range(40)} | {"a": right})
    )
    assert all(f"s{n}x" in table.partition("Needs your review")[2] for n in range(40))


def test_a_rate_reads_100_only_when_everybody_passes():
    table = render_table(class_of(doubling(1), {f"s{n}": right for n in range(299)} | {"last": wrong}))
    assert "99% case-1" in table


def test_colour_adds_only_paint():
    book = class_of(doubling(), {"a": right, "b\x1b[2J": wrong, "c": "missing"})
    painted = render_table(book, Style(colour=True))
    assert "\x1b[31m✗" in painted
    assert re.sub(r"\x1b\[[\d;]+m", "", painted) == render_table(book)
    assert "\x1b" not in render_table(book)


def test_grades_and_an_empty_class():
    book = class_of(doubling(), {"a": right})
    graded = replace(book, students=(replace(book.students[0], grade="6"),))
    assert row_of("a", render_table(graded))[:3] == ["a", "3/3", "6"]
    assert "No students" in render_table(replace(book, students=()))


@pytest.mark.parametrize("name", ["007", "a|b", "<b>x</b>", "*x* _y_ `z`", "[x](y)", "a\\|b", "&amp;", "1e5"])
def test_markdown_keeps_names_as_text(name):
    markdown = render_markdown(class_of(doubling(2), {name: only_odd}))
    tokens = MarkdownIt().enable("table").parse(markdown)
    cells = [tokens[i + 1].children for i, token in enumerate(tokens) if token.type == "td_open"]
    assert [(part.type, part.content) for part in cells[0]] == [("text", name)]
    assert [cell[0].content for cell in cells[1:4]] == ["1/2", "✓", "✗"]


def on_a_terminal(course, **env):
    import pty

    course.add_doubling()
    course.hand_in("a", "print(42)")
    ours, theirs = pty.openpty()
    env = os.environ | {"TERM": "xterm", "NO_COLOR": "", "PYTHONIOENCODING": "utf-8"} | env
    with open(ours, "rb", buffering=0) as screen, open(theirs, "wb") as terminal:
        subprocess.run(course.command("grade"), cwd=course.root, env=env, stdout=terminal, stderr=terminal)
        os.write(theirs, b"THE END")
        shown = b""
        while b"THE END" not in shown:
            shown += screen.read(4096)
    return shown.decode()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_only_a_terminal_gets_colour_and_a_progress_bar(course):
    shown = on_a_terminal(course)
    assert "\x1b[32m✓" in shown and "█" in shown
    plain = on_a_terminal(course, NO_COLOR="1", PYTHONIOENCODING="cp1252")
    assert plain.isascii() and "\x1b" not in plain and "####" in plain
    piped = course.grader("grade")
    assert "\x1b" not in piped.stdout and "█" not in piped.stderr
