import pytest

from support.reviewing import reviewing


@pytest.fixture(scope="module")
def server(course):
    """One for all the tests of a module, on the module's own `course`."""
    with reviewing(course) as server:
        yield server
