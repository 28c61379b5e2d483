"""Mistakes that the user can mend."""

from collections.abc import Iterable
from dataclasses import dataclass

from grader.base.messages import Catalogue, Message, verbatim


@dataclass(frozen=True)
class Problem:
    """A mistake in a course, at the place where it stands."""

    file: str
    line: int | None
    text: str
    is_warning: bool = False

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{place}: {'warning: ' if self.is_warning else ''}{self.text}"


class UsageError(Exception):
    """The call or one of its files is wrong. The text names the cause and the cure."""

    def __init__(self, message: str | Message) -> None:
        super().__init__(str(message))
        self.message = verbatim(message) if isinstance(message, str) else message

    def render(self, catalogue: Catalogue) -> str:
        return self.message.render(catalogue)


class CourseError(UsageError):
    """The course cannot be trusted to grade anyone. Holds every problem that was found."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__("\n".join(map(str, self.problems)))
