"""One test of a suite."""

from dataclasses import dataclass

from grader.model import Case, Program


@dataclass(frozen=True)
class SuiteCase(Case):
    """`files` holds the test file with its helpers and data. A test carries its own answers."""

    QUESTION = "test"
    ANSWERS = ()

    test: str = ""
    """Its pytest node id, without the file. Empty while the case stands for a whole file, not yet listed."""
    test_file: str = ""
    module: str = ""
    """The name by which the tests import the program."""
    shares_points: bool = False
    """Of a whole file: its `points` are divided among its tests."""

    @property
    def missing_answer(self) -> str | None:
        return None if self.test else "listed"


@dataclass(frozen=True)
class CatchCase(Case):
    """A program that the student's suite is run on. Students' copies have neither program."""

    QUESTION = "catches"
    ANSWERS = ()

    catches: str = ""
    """The known mistake that the suite must fail; empty for the reference, which it must pass."""
    module: str = ""
    right: Program | None = None
    wrong: Program | None = None

    @property
    def missing_answer(self) -> None:
        return None
