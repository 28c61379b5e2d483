"""Reads the steps of a `dialogue`."""

from grader.base import quoted, suggestion
from grader.base.yaml.nodes import Node
from grader.base.yaml.typed_text import exact_text
from grader.kinds.dialogue.case import EXIT, WAITS, Step

_STEPS = "A step is `expect: TEXT`, `send: LINE`, `waits` or `exit`."


def read_dialogue(node: Node) -> tuple[Step, ...]:
    items = node.items()
    if not items and (node.is_null or node.value == []):
        node.fail(f"`dialogue` has no steps. {_STEPS}")
    steps = tuple(map(_read_step, items))
    if EXIT in steps[:-1]:
        items[steps.index(EXIT)].fail("`exit` must be the last step: nothing happens after the program ends.")
    return steps


def _read_step(item: Node) -> Step:
    if isinstance(item.value, str):
        if item.value not in (WAITS, EXIT):
            item.fail(f"unknown step {quoted(item.value)}.{suggestion(item.value, (WAITS, EXIT))} {_STEPS}")
        return item.value
    if not isinstance(item.value, dict) or len(item.value) != 1:
        item.fail(f"each step needs its own `- ` and its own line. {_STEPS}")
    elif alone := {WAITS, EXIT}.intersection(item.value):
        item.fail(f"`{alone.pop()}` stands alone, without a colon.")
    elif node := (fields := item.fields(("expect", "send"))).get("send"):
        line = exact_text(node).removesuffix("\n")
        if "\n" in line or "\r" in line:
            node.fail("`send` types one line. Write a `send` for each.")
        return {"send": line}
    elif node := fields.get("expect"):
        texts = tuple(map(exact_text, node.value if isinstance(node.value, list) else [node]))
        if not (texts and all(map(str.strip, texts))):
            node.fail("`expect` is empty. To say only that the program asks for input, write `waits`.")
        return {"expect": texts}
    return WAITS
