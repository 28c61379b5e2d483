"""The two cases that are conversations. Neither has an answer for the reference to supply."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from grader.model import AnyCase, Case

WAITS, EXIT = "waits", "exit"
Step = str | Mapping[str, Any]
"""As in YAML: `waits`, `exit`, `{"send": line}` or `{"expect": texts}`."""


@dataclass(frozen=True)
class TalkingCase(Case):
    ANSWERS = ()

    @property
    def missing_answer(self) -> None:
        return None

    def unanswered(self: AnyCase, question: str | None = None) -> AnyCase:
        return self


@dataclass(frozen=True)
class DialogueCase(TalkingCase):
    QUESTION = "dialogue"

    dialogue: tuple[Step, ...] = ()

    @property
    def question(self) -> str:
        """All that is typed."""
        return "".join(
            f"{step['send']}\n" for step in self.dialogue if isinstance(step, Mapping) and "send" in step
        )

    @property
    def given(self) -> tuple[object, ...]:
        return *super().given, repr(self.dialogue)


@dataclass(frozen=True)
class InteractorCase(TalkingCase):
    """`input` and `output` are the interactor's files. The student's program never gets them."""
