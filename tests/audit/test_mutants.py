import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.analysis.audit.hunting import smallest_cover
from grader.analysis.audit.slips import slips
from grader.analysis.audit.source_edits import SourceFile

from support.engines import program


def mutated_lines(text):
    source = SourceFile(program(text), "main.py")
    return {mutant.after for edit in slips(source) if (mutant := source.mutant(edit))}


@pytest.mark.parametrize(
    ("source", "changed"),
    [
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
    ],
)
def test_a_slip_changes_one_place_and_keeps_the_rest_of_the_line(source, changed):
    assert changed in mutated_lines(source)


def test_what_no_case_can_test_is_left_alone():
    source = 'def f(x: Literal[1]) -> Literal[2]:\n    "Doc."\n    assert x > 0\n'
    assert not mutated_lines(source + 'if __name__ == "__main__":\n    pass')


@given(st.lists(st.sets(st.integers(0, 12))))
def test_a_cover_holds_everything_and_needs_each_of_its_parts(offers):
    chosen = smallest_cover(offers)
    everything = set().union(*offers)
    assert set().union(*(offers[place] for place in chosen)) == everything
    for left_out in chosen:
        assert set().union(*(offers[place] for place in chosen if place != left_out)) != everything
