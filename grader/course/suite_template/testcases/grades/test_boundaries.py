import pytest
from grades import letter


@pytest.mark.parametrize(("lowest", "at", "below"), [(90, "A", "B"), (75, "B", "C"), (50, "C", "F")])
def test_boundary(lowest, at, below):
    assert letter(lowest) == at
    assert letter(lowest - 0.5) == below
