"""The fields of "my own data": all that the exercise's cases give a program, filled in from an example."""

import shlex
from collections.abc import Mapping
from dataclasses import replace

from grader.base import Message, UsageError, say, verbatim
from grader.kinds import kind_of, kinds_in, lending_case, own_case
from grader.model import Case, Exercise

_FILE = "file:"
_LONGEST_FILE = 100_000


def own_fields(exercise: Exercise) -> dict[str, tuple[Message, str]]:
    """The caption and the example of each, by key."""
    kinds = kinds_in(exercise)
    example = next((case for case in exercise.cases if kind_of(case) is kinds[0]), Case(""))
    key = (kinds and kinds[0].typed_key) or example.QUESTION
    model = lending_case(exercise, [key]) or example
    texts = {key: model.question if key in (model.QUESTION, "input") else ""}
    if kind_of(example).is_conversation:
        texts = {key: example.question if key != example.QUESTION else ""}
    elif any(case.input for case in exercise.cases):
        texts["input"] = model.input
    lent = _lent_fields(model) if model is lending_case(exercise, [key]) else {}
    if lent and texts == {"input": ""} and not any(case.input for case in exercise.cases):
        return lent
    captions = {"call": say("A call of your function"), "input": say("Input for your program")}
    if kind_of(example).is_conversation:
        captions["input"] = say("What you type, one answer on each line")
    return {name: (captions.get(name, verbatim(name)), text) for name, text in texts.items()} | lent


def _lent_fields(model: Case) -> dict[str, tuple[Message, str]]:
    fields = {"args": (say("Arguments"), shlex.join(model.args))} if model.args else {}
    for name, content in model.files.items():
        if len(content) <= _LONGEST_FILE and (text := as_text(content)) is not None:
            fields[_FILE + name] = say("File {name}", name=name), text
    return fields


def as_text(content: bytes) -> str | None:
    """`None` if editing it as text would damage it."""
    text = content.decode(errors="replace")
    return text if text.encode() == content and "\0" not in text else None


def case_from(exercise: Exercise, typed: Mapping[str, str]) -> Case:
    """Raises `UsageError`."""
    texts = {key: text.encode("utf-8", "replace").decode() for key, text in typed.items()}
    files = {key.removeprefix(_FILE): texts.pop(key).encode() for key in typed if key.startswith(_FILE)}
    try:
        args = tuple(shlex.split(texts.pop("args", "")))
    except ValueError:
        raise UsageError(say("A text has an opening quotation mark but no closing one.")) from None
    case = own_case(exercise, texts)
    return replace(case, args=args, files={**case.files, **files})
