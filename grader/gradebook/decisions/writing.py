"""Changes decisions.yaml. The teacher's own comments and order stay as they are.

With `sole_writer` held: `load_decisions`, then `revised`, then `write_atomically` only over what was loaded.
"""

import contextlib
import time
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from grader.base import UsageError, decode_text
from grader.base.yaml.dumping import dump_yaml
from grader.base.yaml.editing import Definition, EditableYaml
from grader.base.yaml.folding import FoldedYaml
from grader.base.yaml.parsing import MAX_YAML_BYTES, has_alias
from grader.gradebook.decisions.entries import DECISIONS_FILE, DECISIONS_FORMAT, Amount, Decision
from grader.gradebook.decisions.reading import MOST_DECISIONS, parse_decisions, saved_decisions
from grader.model import Course

_LONGEST_WAIT = 30
_EDITORS_PAUSE = 0.05


class Edit(NamedTuple):
    """Adds an entry, takes one out, or puts one in the place of another of its section."""

    old: Decision | None
    new: Decision | None


class Ledger(NamedTuple):
    """The file at one moment."""

    data: bytes
    decisions: list[Decision]
    rows: list[int]
    """Where each starts now, from zero. A decision's own `row` is where it was when it was read."""
    has_alias: bool = False


@contextlib.contextmanager
def sole_writer(course: Course) -> Iterator[None]:
    """Keeps other graders waiting. The system lets go of the lock if this one is killed."""
    import filelock

    lock = filelock.FileLock(course.root / ".grader" / "decisions.lock")
    try:
        lock.acquire(_LONGEST_WAIT, poll_interval=0.005)
    except filelock.Timeout as error:
        raise UsageError(f"Another `grader review` is busy with {DECISIONS_FILE}. Try again.") from error
    except OSError as error:
        raise UsageError(f"Cannot write {lock.lock_file}: {error.strerror}.") from error
    try:
        yield
    finally:
        lock.release()


def load_decisions(course: Course, earlier: Ledger | None = None) -> Ledger:
    """Gives `earlier` itself if the file is the same."""
    data = saved_decisions(course)
    if earlier is None:
        return _ledger(data, course)
    if data == earlier.data:
        return earlier
    # While an editor saves, the file may be absent, empty or half written.
    time.sleep(_EDITORS_PAUSE)
    return _ledger(saved_decisions(course), course)


def _ledger(data: bytes, course: Course) -> Ledger:
    decisions = parse_decisions(data, course)
    rows = [(each.row or 1) - 1 for each in decisions]
    return Ledger(data, decisions, rows, has_alias(decode_text(data, course.legacy_encoding).text))


def revised(ledger: Ledger, edits: Sequence[Edit], course: Course) -> Ledger:
    """Each `old` must be one of the ledger's own objects. The result is sure to read back as it says."""
    ledger = ledger if ledger.data else ledger._replace(data=f"format: {DECISIONS_FORMAT}\n".encode())
    olds = {id(edit.old) for edit in edits}
    places = {at for at, each in enumerate(ledger.decisions) if id(each) in olds}
    hidden = {} if ledger.has_alias else _untouched(ledger, places)
    folded = FoldedYaml(ledger.data, hidden)
    out_of_sight = {at for run in folded.runs for at in hidden[run]}
    shown = [each for at, each in enumerate(ledger.decisions) if at not in out_of_sight]
    draft = _edited(folded.data, shown, edits, course)
    if folded.runs:
        draft = _unfolded(draft, folded, hidden, ledger)
    if len(draft.data) > MAX_YAML_BYTES or len(draft.decisions) > MOST_DECISIONS:
        raise UsageError(f"{DECISIONS_FILE} is full. Move the entries of past exercises to another file.")
    return draft


def _untouched(ledger: Ledger, places: set[int]) -> dict[range, range]:
    """The rows of each run of entries that can be folded away, and their places in the ledger."""
    kinds = pairwise(map(type, ledger.decisions))
    is_needless = [one is following and at not in places for at, (one, following) in enumerate(kinds)]
    runs, first = {}, 0
    for needless, run in groupby(is_needless):
        after = first + len(list(run))
        if needless:
            runs[range(ledger.rows[first], ledger.rows[after])] = range(first, after)
        first = after
    return runs


def _unfolded(draft: Ledger, folded: FoldedYaml, hidden: dict[range, range], whole: Ledger) -> Ledger:
    shown: dict[int, list[Decision]] = {}
    for row, decision in zip(draft.rows, draft.decisions, strict=True):
        shown.setdefault(row, []).append(decision)
    result, row = Ledger(folded.unfolded(draft.data), [], []), 0
    for number, origin in enumerate(folded.origins(draft.data)):
        if isinstance(origin, range):
            run = slice(hidden[origin].start, hidden[origin].stop)
            result.decisions.extend(whole.decisions[run])
            result.rows.extend([each - origin.start + row for each in whole.rows[run]])
            row += len(origin)
        else:
            result.decisions.extend(shown.get(number, ()))
            result.rows.extend([row] * len(shown.get(number, ())))
            row += 1
    return result


def _edited(data: bytes, decisions: list[Decision], edits: Sequence[Edit], course: Course) -> Ledger:
    wanted = {}
    for name in dict.fromkeys(each.SECTION for edit in edits for each in edit if each):
        section = [each for each in decisions if name == each.SECTION]
        added = [new for old, new in edits if not old and new and name == new.SECTION]
        news = {id(old): new for old, new in edits}
        changes = {at: news[id(each)] for at, each in enumerate(section) if id(each) in news}
        wanted[name] = [*filter(None, (changes.get(at, each) for at, each in enumerate(section))), *added]
        # Additions go first, while the section's last entry still shows where it ends.
        if added:
            file = EditableYaml(data, MOST_DECISIONS)
            drafts = file.with_items(name, list(map(definition_of, added)), on_one_line=True)
            data = next((draft for draft, _ in drafts), b"")
        if data and changes:
            definitions = {at: definition_of(new) if new else None for at, new in changes.items()}
            data = EditableYaml(data, MOST_DECISIONS).with_replaced(name, definitions) or b""
        if not data:
            raise _too_odd(name)
    result = _ledger(data, course)
    for name, section in wanted.items():
        if [each for each in result.decisions if name == each.SECTION] != section:
            raise _too_odd(name)
    return result


def definition_of(decision: Decision) -> Definition:
    """Its keys and their values, in the order in which they are written."""
    values = {key.name: getattr(decision, key.name) for key in decision.yaml_keys()}
    values = {key: value for key, value in values.items() if value not in ("", None)}
    for key, value in values.items():
        if isinstance(value, Amount):
            # As the number itself would be written, so that nothing is rounded.
            values[key] = dump_yaml(value.number).split()[0] + "%" if value.is_percentage else value.number
    return dict(
        sorted(values.items(), key=lambda item: {"student": -1, "reason": 1, "work": 2}.get(item[0], 0))
    )


def _too_odd(section: str) -> UsageError:
    return UsageError(
        f"{DECISIONS_FILE} is unchanged. Write its `{section}:` as a plain list, and try again."
    )
