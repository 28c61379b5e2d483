import json
from textwrap import indent

import pytest

from support.tables import new_course

SLIPS = [
    ("if (a)  <  (b): go()  # why", "if (a)  <=  (b): go()  # why"),
    ("x = 'żółć' + y * 2", "x = 'żółć' + y * 3"),
    ("x = 'żółć' + y * 2", "x = 'żółć' + y + 2"),
    ("ok = (a\r\n    and b)\r\n", "or b)"),
    ("ok = a not in b", "ok = a in b"),
    ("ok = a and (b or c) and d", "ok = a and (b or c)"),
    ("n, m = size\nprint(n)", "print(m)"),
    ("for i in range(n): go()", "for i in range(1, n): go()"),
    ("total += abs(x)", "total += x"),
    ("total += x", "total = x"),
    ("print(f'{a + b}')", "print(f'{a - b}')"),
]
UNTESTABLE = (
    'def f(x: Literal[1]) -> Literal[2]:\n    "Doc."\n    assert x > 0\nif __name__ == "__main__":\n    pass'
)


@pytest.fixture(scope="module")
def mutated_lines(tmp_path_factory):
    """By source. Each stands in a function that is never called, so that its mutants all survive."""
    course = new_course(tmp_path_factory)
    reference, places = "", {}
    for source in dict.fromkeys([*(source for source, _ in SLIPS), UNTESTABLE]):
        first = reference.count("\n") + 2
        reference += f"def unused():\n{indent(source, '    ')}\n"
        places[source] = range(first, reference.count("\n") + 1)
    course.add_exercise({"cases": [{"output": "ok"}]}, reference + "print('ok')\n")
    [audit] = json.loads(course.grader("audit", "--format", "json").stdout)["exercises"]
    return {
        source: {each["after"] for each in audit["survivors"] if each["line"] in lines}
        for source, lines in places.items()
    }


@pytest.mark.parametrize(("source", "changed"), SLIPS)
def test_a_slip_changes_one_place_and_keeps_the_rest_of_the_line(mutated_lines, source, changed):
    assert changed in mutated_lines[source]


def test_what_no_case_can_test_is_left_alone(mutated_lines):
    assert not mutated_lines[UNTESTABLE]
