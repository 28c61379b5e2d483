"""Changes decisions.yaml one entry at a time. The teacher's own comments and order stay as they are."""

from grader.base import UsageError
from grader.base.atomic_files import write_atomically
from grader.base.yaml.dumping import dump_yaml
from grader.base.yaml.editing import EditableYaml
from grader.gradebook.decisions.entries import DECISIONS_FILE, DECISIONS_FORMAT, Amount, Decision
from grader.gradebook.decisions.reading import parse_decisions, saved_decisions
from grader.model import Course


def record_decision(course: Course, decision: Decision) -> None:
    """Adds it at the end of its section. Nothing is written unless the file reads back with it."""
    data = saved_decisions(course) or f"format: {DECISIONS_FORMAT}\n".encode()
    before = parse_decisions(data, course)
    for draft, _ in EditableYaml(data).with_items(decision.SECTION, [_definition(decision)]):
        if parse_decisions(draft, course).count(decision) == before.count(decision) + 1:
            write_atomically(course.root / DECISIONS_FILE, draft)
            return
    raise _too_odd(decision)


def withdraw_decision(course: Course, decision: Decision) -> None:
    """Takes out the last entry that says just this, if there still is one."""
    data = saved_decisions(course)
    section = [each for each in parse_decisions(data, course) if type(each) is type(decision)]
    if places := [index for index, each in enumerate(section) if each == decision]:
        if (draft := EditableYaml(data).without_item(decision.SECTION, places[-1])) is None:
            raise _too_odd(decision)
        write_atomically(course.root / DECISIONS_FILE, draft)


def _definition(decision: Decision) -> dict[str, object]:
    values = {
        key.name: value
        for key in decision.yaml_keys()
        if (value := getattr(decision, key.name)) not in ("", None)
    }
    for key, value in values.items():
        if isinstance(value, Amount):
            # As the number itself would be written, so that nothing is rounded.
            values[key] = dump_yaml(value.number).split()[0] + "%" if value.is_percentage else value.number
    return dict(sorted(values.items(), key=lambda item: (item[0] != "student", item[0] == "reason")))


def _too_odd(decision: Decision) -> UsageError:
    return UsageError(
        f"{DECISIONS_FILE} is unchanged. Write its `{decision.SECTION}:` as a plain list, and try again."
    )
