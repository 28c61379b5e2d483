"""A result's notes as they are read: a decision with its reason, and no call to settle what is settled."""

from grader.base import Message, say
from grader.model import ExerciseResult

_REASON = say("Reason: {reason}", reason="").template
_CHOICE = say("The teacher chose {file}.", file="").template


def tells_points(note: Message) -> bool:
    """Whether it is a decision that changed the score, with a figure in the exercise's own points."""
    return bool({"new", "points"} & dict(note.values).keys())


def is_changed_by_hand(result: ExerciseResult) -> bool:
    return any(map(tells_points, result.notes))


def notes_as_read(result: ExerciseResult) -> list[Message]:
    """Without the `general_notes`."""
    notes: list[Message] = []
    for note in result.notes:
        if note in result.general_notes:
            continue
        if note.template == _REASON and notes:
            # A choice of file is noted at intake, far from its reason, which comes before any other.
            at = next((at for at, each in enumerate(notes) if each.template == _CHOICE), -1)
            at = -1 if tells_points(notes[-1]) else at
            notes[at] = Message("{decision} {reason}", (("decision", notes[at]), ("reason", note)))
        else:
            notes.append(note if result.score is None else note.without_advice)
    return notes
