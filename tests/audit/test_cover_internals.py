from hypothesis import given
from hypothesis import strategies as st

from grader.analysis.audit.hunting import smallest_cover


@given(st.lists(st.sets(st.integers(0, 12))))
def test_a_cover_holds_everything_and_needs_each_of_its_parts(offers):
    chosen = smallest_cover(offers)
    everything = set().union(*offers)
    assert set().union(*(offers[place] for place in chosen)) == everything
    for left_out in chosen:
        assert set().union(*(offers[place] for place in chosen if place != left_out)) != everything
