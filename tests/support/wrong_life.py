"""Wrong Life programs of the kinds that students write. The audit is never shown them."""

import yaml

from support.course_folder import REPOSITORY

RIGHT = """\
import sys
words = sys.stdin.read().split()
n, m, k = map(int, words[:3])
live = {(y, x) for y, row in enumerate(words[3:]) for x, sign in enumerate(row) if sign == "#"}
height, width, born, stays, past = n, m, {3}, {2, 3}, []
# before
for turn in range(k):
    past.append(live)
    new = set()
    for y in range(height):
        for x in range(width):
            count = sum((y + a, x + b) in live for a in (-1, 0, 1) for b in (-1, 0, 1) if a or b)
            if count in (stays if (y, x) in live else born):
                new.add((y, x))
    # between
    live = new
    # after
for y in range(n):
    print("".join(".#"[(y, x) in live] for x in range(m)))
"""

RULES = [f"{name} ^= {{{count}}}" for name in ("born", "stays") for count in range(9)]
SIZES = [
    *(f"{name} = int(words[{place}][0])" for place, name in enumerate("nmk")),
    *(f"{side} = min({side}, {most})" for side in ("height", "width") for most in (8, 10, 16, 19)),
    *(f"assert {limit}" for limit in ("n < 20", "m < 20", "k < 10", "n * m < 400", "len(live) < 256")),
    "live = set(sorted(live)[:200])",
]
SHAPES = [
    *(f"assert {shape}" for shape in ("n == m", "n <= m", "n >= m", "abs(n - m) < 10")),
    *(
        f"if {thin}: {fault}"
        for thin in ("n == 1 < m", "m == 1 < n")
        for fault in ("k = 0", "born = stays = ()")
    ),
    *(f"if {side} == 2: k = 0" for side in "nm"),
    "if not live: sys.exit()",
    "if len(live) == n * m > 1: live = set()",
    "height = min(n, m)",
    "width = min(n, m)",
    "if n > m > 1: height = m",
    "if m > n > 1: width = n",
]
STEPS = [
    *(f"k = min(k, {most})" for most in range(1, 10)),
    *(f"if k > {period}: k %= {period}" for period in (2, 4, 5, 8)),
    "if k > 3: k -= k % 2",
    "if k > 4: k += 1",
    "if n > 9 and m > 9: k = min(k, 5)",
]
EARLY_STOPS = [
    ("between", "if new in past: break"),
    ("after", "if live in past: break"),
    ("after", "if live == past[0]: break"),
    ("between", "if turn > 0 and not new: break"),
    ("after", "if live in past[1:]: break"),
    ("after", "if len(live) == len(past[-1]): break"),
    ("after", "if not live and turn + 1 < k: sys.exit()"),
    ("after", "if live in past[:-1]: live = past[k % (turn + 1 - past.index(live))]; break"),
    ("between", "if turn > 1 and new == live: live = set(); break"),
]


def wrong_programs():
    """Each program by the line that makes it wrong."""
    faults = [("before", line) for line in RULES + SIZES + SHAPES + STEPS] + EARLY_STOPS
    return {f"{place}: {line}": RIGHT.replace(f"# {place}", line) for place, line in faults}


def publish_life(course, with_generator=True):
    """Life with only its eight published tests."""
    shipped = yaml.safe_load((REPOSITORY / "testcases/life.yaml").read_bytes())
    definition = {"cases": shipped["cases"][1:9]}
    if with_generator:
        course.put("reference/boards.py", (REPOSITORY / "reference/life-generator.py").read_bytes())
        definition["generator"] = {"file": "boards.py", "count": 0}
    course.add_exercise(definition, (REPOSITORY / "reference/life.py").read_bytes(), id="life")


def uncaught(course):
    """The faults that earn full marks. The right program must earn them too."""
    programs = {"right": RIGHT, **wrong_programs()}
    for number, source in enumerate(programs.values()):
        course.hand_in(number, source, "life.py")
    results = course.results()
    assert not any(result["cases"][0]["verdict"] == "compile_error" for result in results.values())
    passing = [
        fault
        for number, fault in enumerate(programs)
        if results[str(number)]["score"] == results[str(number)]["max_score"]
    ]
    passing.remove("right")
    return passing
