import pytest
from grades import average, letter


def test_average():
    assert average([1, 1, 2]) == pytest.approx(4 / 3)


def test_average_of_nothing():
    with pytest.raises(ValueError):
        average([])


@pytest.mark.parametrize(("score", "expected"), [(95, "A"), (75, "B"), (60, "C"), (20, "F")])
def test_letter(score, expected):
    assert letter(score) == expected
