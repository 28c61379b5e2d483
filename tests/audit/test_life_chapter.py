"""The shipped references, against published facts and against Life worked out from geometry."""

import contextlib
import io
import json
import runpy
from itertools import product
from unittest import mock

import pytest

from grader import Verdict

from support.course_folder import REPOSITORY
from support.generated import generated_cases

GLIDER = ".#. ..# ###"
EXERCISES = sorted(path.stem for path in (REPOSITORY / "testcases").glob("*.yaml"))


def solve(exercise, text):
    with mock.patch("sys.stdin", io.StringIO(text)), contextlib.redirect_stdout(io.StringIO()) as printed:
        runpy.run_path(str(REPOSITORY / f"reference/{exercise}.py"))
    return printed.getvalue()


def inputs(course, exercise, count=36):
    generator = (REPOSITORY / f"reference/{exercise}-generator.py").read_bytes()
    cases = generated_cases(course, generator, count=count, seed=1)
    assert len(cases) == count
    return [case["input"] for case in cases]


def living(rows):
    return {(y, x) for y, row in enumerate(rows) for x, sign in enumerate(row) if sign == "#"}


def moved(cells, *shift):
    return {tuple(map(sum, zip(cell, shift, strict=True))) for cell in cells}


def drawn(cells, n, m):
    return "".join("".join(".#"[(y, x) in cells] for x in range(m)) + "\n" for y in range(n))


def box_corners(*cell):
    return set(product(*((place, place + 1) for place in cell)))


def hexagon_corners(y, x):
    middle = 2 * x + y % 2
    return moved({(-2, 0), (-1, 1), (1, 1), (2, 0), (1, -1), (-1, -1)}, 3 * y, middle)


def triangle_corners(y, x):
    tip, base = (y + 1, y) if (y + x) % 2 else (y, y + 1)
    return {(tip, x), (base, x - 1), (base, x + 1)}


def play(cells, sides, corners, birth, survival, steps):
    """Neighbours are tiles that share a corner."""
    tiles = {cell: corners(*cell) for cell in product(*map(range, sides))}
    at_corner = {}
    for cell, points in tiles.items():
        for point in points:
            at_corner.setdefault(point, set()).add(cell)
    touching = {cell: set().union(*map(at_corner.get, points)) - {cell} for cell, points in tiles.items()}
    for _ in range(steps):
        cells = {c for c in tiles if str(len(touching[c] & cells)) in (survival if c in cells else birth)}
    return cells


@pytest.mark.parametrize("exercise", ["life", "life-rule", "life-tiles"])
def test_flat_boards_agree_with_geometry(course, exercise):
    for text in inputs(course, exercise):
        words = text.split()
        kind = "B3/S23" if exercise == "life" else words.pop(0)
        corners = {"hexagons": hexagon_corners, "triangles": triangle_corners}.get(kind, box_corners)
        rule = {"hexagons": "B2/S34", "triangles": "B456/S45"}.get(kind, kind)
        birth, survival = map(set, rule.split("/"))
        n, m, k = map(int, words[:3])
        assert solve(exercise, text) == drawn(
            play(living(words[3:]), (n, m), corners, birth, survival, k), n, m
        )


def test_boxes_agree_with_geometry(course):
    for text in inputs(course, "life-3d"):
        sizes, *layers = text.split("\n\n")
        d, n, m, k = map(int, sizes.split())
        cubes = {(z, *cell) for z, layer in enumerate(layers) for cell in living(layer.split())}
        cubes = play(cubes, (d, n, m), box_corners, {"6"}, set("567"), k)
        expected = [drawn({cube[1:] for cube in cubes if cube[0] == z}, n, m) for z in range(d)]
        assert solve("life-3d", text) == "\n".join(expected)


def fate(cells, steps):
    history = []
    while cells and len(history) <= steps:
        for period, old in enumerate(reversed(history), start=1):
            down, right = (new - was for new, was in zip(min(cells), min(old), strict=True))
            if moved(old, down, right) == cells:
                kind = f"oscillator {period}" if period > 1 else "still life"
                return f"spaceship {period} {down} {right}" if down or right else kind
        history.append(cells)
        blocks = [moved(cells, *shift) for shift in product((-1, 0, 1), repeat=2)]
        cells = {c for c in set().union(*blocks) if sum(c in b for b in blocks) in (3, 3 + (c in cells))}
    return f"dies {len(history)}" if len(history) <= steps else "unsettled"


def test_patterns_agree_with_a_plain_search_of_their_history(course):
    for text in inputs(course, "life-pattern", 120):
        words = text.split()
        assert solve("life-pattern", text).strip() == fate(living(words[3:]), int(words[2]))


def test_densities_agree_with_a_count_of_the_cells(course):
    for text in inputs(course, "life-density"):
        rows = text.split()[2:]
        shares = [100 * len(living([part])) / len(part) for part in [*rows, "".join(rows)]]
        assert list(map(float, solve("life-density", text).split())) == pytest.approx(shares, abs=0.0051)


@pytest.mark.parametrize(
    ("pattern", "steps", "published"),
    [
        ("## ##", 30, "still life"),
        (".##. #..# .##.", 30, "still life"),
        ("###", 30, "oscillator 2"),
        (".### ###.", 30, "oscillator 2"),
        ("..#....#.. ##.####.## ..#....#..", 30, "oscillator 15"),
        (GLIDER, 30, "spaceship 4 1 1"),
        (".#..# #.... #...# ####.", 30, "spaceship 4 0 -2"),
        (".## ##. .#.", 300, "unsettled"),
        ("......#. ##...... .#...###", 200, "dies 130"),
    ],
    ids=["block", "beehive", "blinker", "toad", "pentadecathlon", "glider", "lwss", "r-pentomino", "diehard"],
)
def test_famous_patterns_do_what_they_are_known_for(pattern, steps, published):
    rows = pattern.split()
    assert (
        solve("life-pattern", "\n".join([f"{len(rows)} {len(rows[0])} {steps}", *rows])) == f"{published}\n"
    )


def test_the_highlife_replicator_copies_itself_in_twelve_generations():
    replicator = moved(living(["..###", ".#..#", "#...#", "#..#.", "###.."]), 6, 6)
    copies = moved(replicator, -2, -2) | moved(replicator, 2, 2)
    assert solve("life-rule", "B36/S23\n17 17 12\n" + drawn(replicator, 17, 17)) == drawn(copies, 17, 17)


def test_a_glider_two_layers_thick_glides_under_rule_5766():
    def box(glider):
        return "\n".join(drawn(layer, 6, 6) for layer in ((), glider, glider, ()))

    glider = moved(living(GLIDER.split()), 1, 1)
    assert solve("life-3d", "4 6 6 4\n\n" + box(glider)) == box(moved(glider, 1, 1))


def on_shipped_course(course, *arguments):
    finished = course.grader(
        *arguments, "--course", REPOSITORY, "--no-cache", "--format", "json", timeout=900
    )
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout)


def test_the_example_class_shows_every_verdict_and_status(course):
    students = on_shipped_course(course, "grade")["students"]
    results = {student["id"]: result for student in students for result in student["exercises"]}
    verdicts = {case["verdict"] for result in results.values() for case in result["cases"]}
    assert verdicts == {verdict.value for verdict in Verdict} - {"grader_error"}
    assert {result["status"] for result in results.values()} == {"graded", "missing", "needs_review"}
    full_marks = {id for id, result in results.items() if result["score"] == result["max_score"]}
    assert full_marks == {"correct", "asks-with-prompts", "saved-in-cp1250"}


@pytest.mark.slow
@pytest.mark.parametrize("exercise", EXERCISES)
def test_a_shipped_exercise_audits_clean(course, exercise):
    (found,) = on_shipped_course(course, "audit", "-e", exercise, "--budget", 600)["exercises"]
    gaps = ("proposed_cases", "unreached_lines", "untouched_bounds", "uncaught_mistakes", "problems", "notes")
    assert {key: found[key] for key in gaps} == {key: [] for key in gaps}
