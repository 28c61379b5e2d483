"""Reads the keys, and refuses what cannot work beside them."""

import re
import warnings
from collections.abc import Callable, Mapping

from grader.base.yaml.nodes import Node
from grader.base.yaml.typed_text import exact_text
from grader.model import Exercise


def read_texts(node: Node) -> tuple[str, ...]:
    items = [node] if isinstance(node.value, str) else node.items()
    texts = tuple(map(exact_text, items))
    blanks = [
        item for item, text in zip(items, texts, strict=True) if item.value == text and not text.strip()
    ]
    if blanks or node.value == []:
        (blanks or [node])[0].fail(f"{node.label} needs something to look for: a text, or a list of texts.")
    return texts


def read_pattern(node: Node) -> str:
    pattern = exact_text(node)
    if node.value == "":
        node.fail('`matches` needs a regular expression. If nothing is printed, write `output: ""`.')
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            re.compile(pattern)
    except (re.error, RecursionError, OverflowError) as error:
        node.fail(f"`matches` is not a regular expression that Python reads: {error}.")
    return pattern


WORDING_KEYS: Mapping[str, Callable[[Node], object]] = {
    "contains": read_texts,
    "lacks": read_texts,
    "matches": read_pattern,
}


def has_free_wording(exercise: Exercise) -> bool:
    """Then the reference's output on some other input is nothing that a program could be held to."""
    if exercise.checker or exercise.compare.only:
        return False
    counted = [case for case in exercise.cases if case.checks_output]
    return bool(counted) and all(case.has_wording and case.output is None for case in counted)


def check_wording(exercise: Exercise, top: Node, fields: Mapping[str, Node]) -> None:
    for case in exercise.cases:
        if case.has_wording and case.ignore_output:
            top.source.report(case.line, "a case cannot both check its output and ignore it. Keep one.")
    if exercise.generator and has_free_wording(exercise):
        fields["generator"].fail(
            "the cases leave the wording free, but a generated one would demand the reference's own words. "
            "Add `only: numbers` under `compare`, or a `checker`."
        )
