"""Finds the wrong part of a result that holds tables, or whose order does not count, and describes it."""

from collections import deque
from typing import Any

from grader.base import Message, say, snippet
from grader.judging.finding import Finding
from grader.judging.text.comparison import first_difference
from grader.judging.text.excerpts import excerpt_of
from grader.judging.values.comparison import unmatched, values_match
from grader.judging.values.data import Table
from grader.judging.values.literals import Opaque, literal
from grader.judging.values.ordering import is_several_results
from grader.judging.values.plain_forms import plain_like
from grader.judging.values.table_differences import Fault, quoted_value, table_fault
from grader.judging.values.table_excerpts import excerpt_of_table
from grader.judging.values.tables import Array, Frame, Index, Series
from grader.model import Comparison, Excerpt, Verdict

SEQUENCES = (list, tuple, deque)


def value_difference(
    expected: Any, actual: Any, comparison: Comparison, ignore_order: bool
) -> Finding | None:
    """Without a signature. `None` if there is no more to say than what the two are."""
    path = ""
    while (key := _wrong_key(expected, actual, comparison, ignore_order)) is not None:
        expected, actual, path = expected[key[0]], actual[key[0]], f"{path}[{quoted_value(key[0])}]"
    if isinstance(expected, Table) and _family(expected) is _family(actual):
        fault = table_fault(expected, actual, comparison, ignore_order)
    elif isinstance(expected, Table) or isinstance(actual, Table):
        message = say(
            "Expected {expected}, but found {actual}.", expected=_named(expected), actual=_named(actual)
        )
        fault = Fault(message, _conversion(expected, actual, comparison))
    elif isinstance(expected, SEQUENCES) and type(expected) is type(actual):
        fault = _items_fault(list(expected), list(actual), comparison, ignore_order)
    elif isinstance(expected, dict) and isinstance(actual, dict):
        fault = _keys_fault(expected, actual)
    elif path:
        wanted, given = quoted_value(expected), quoted_value(actual)
        fault = Fault(say("Expected {expected}, but found {actual}.", expected=wanted, actual=given))
    else:
        return None
    message = fault.message
    if path:
        message = say("In the result, {part} is wrong. {difference}", part=path, difference=message)
    wanted_part, given_part = _excerpts(expected, actual, fault, comparison, ignore_order)
    return Finding(Verdict.WRONG_ANSWER, message, fault.advice, expected=wanted_part, actual=given_part)


def _wrong_key(expected: Any, actual: Any, comparison: Comparison, ignore_order: bool) -> tuple[Any] | None:
    """Where two collections of one build first differ. It is wrapped, since a key may be `None`."""
    keys: Any = ()
    if isinstance(expected, dict) and isinstance(actual, dict):
        keys = expected if expected.keys() == actual.keys() else ()
    elif isinstance(expected, SEQUENCES) and type(expected) is type(actual) and len(expected) == len(actual):
        keys = range(len(expected)) if is_several_results(expected) or not ignore_order else ()
    return next(((key,) for key in keys if not values_match(expected[key], actual[key], comparison)), None)


def _family(value: object) -> type:
    return Array if isinstance(value, Array) else type(value)


def _named(value: object) -> Message | str:
    names: dict[type, Message] = {
        Array: say("a NumPy array"),
        Index: say("a pandas Index"),
        Series: say("a Series"),
        Frame: say("a DataFrame"),
        list: say("a list"),
        tuple: say("a tuple"),
        dict: say("a dictionary"),
    }
    if isinstance(value, Opaque):
        return say("an object of type {type}", type=snippet(value.type_name))
    return names.get(type(value)) or quoted_value(value)


def _conversion(expected: Any, actual: Any, comparison: Comparison) -> tuple[Message, ...]:
    """For the right values in the wrong container."""
    if isinstance(expected, Table):
        code = {Array: "np.array(...)", Series: "pd.Series(...)", Frame: "pd.DataFrame(...)"}[
            _family(expected)
        ]
        if isinstance(actual, Frame) and type(expected) is not type(actual):
            code = ".to_numpy()" if isinstance(expected, Array) else code
        plain = plain_like([], actual) if isinstance(actual, Table) else actual
        plain = list(plain) if isinstance(plain, tuple) else plain
        is_right = values_match(plain, plain_like(plain, expected), comparison)
    else:
        code = ".to_dict()" if isinstance(expected, dict) else ".tolist()"
        is_right = not isinstance(actual, Frame) or isinstance(actual, Series)
        is_right = is_right and values_match(expected, plain_like(expected, actual), comparison)
    return (say("The values are right. Convert them with {code}", code=code),) * is_right


def _items_fault(expected: list[Any], actual: list[Any], comparison: Comparison, ignore_order: bool) -> Fault:
    if not ignore_order:
        wanted, given = len(expected), len(actual)
        return Fault(
            say("The number of items should be {expected}, but is {actual}.", expected=wanted, actual=given)
        )
    missing, spare = unmatched(expected, actual, comparison)
    if missing is None:
        message = say("The item {item} is one too many.", item=quoted_value(actual[spare[0]]))
    elif any(values_match(expected[missing], item, comparison) for item in actual):
        message = say("The item {item} should come more often.", item=quoted_value(expected[missing]))
    else:
        message = say("The item {item} is missing.", item=quoted_value(expected[missing]))
    return Fault(message, (say("The order does not count."),))


def _keys_fault(expected: dict[Any, Any], actual: dict[Any, Any]) -> Fault:
    for key in expected:
        if key not in actual:
            return Fault(say("The key {key} is missing.", key=quoted_value(key)))
    extra = next(key for key in actual if key not in expected)
    return Fault(say("The key {key} should not be there.", key=quoted_value(extra)))


def _excerpts(
    expected: Any, actual: Any, fault: Fault, comparison: Comparison, ignore_order: bool
) -> list[Excerpt]:
    values = expected, actual
    texts = ["" if isinstance(value, Table) else literal(value) for value in values]
    offsets = all(texts) and not ignore_order and first_difference(texts[0], texts[1], comparison)
    return [
        excerpt_of_table(value, mark) if isinstance(value, Table) else excerpt_of(text, offset)
        for value, mark, text, offset in zip(values, fault.marks, texts, offsets or (None, None), strict=True)
    ]
