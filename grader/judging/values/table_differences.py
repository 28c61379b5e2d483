"""Says what a teacher would of two arrays, Series or DataFrames that do not match."""

from typing import Any, NamedTuple

from grader.base import Message, say, snippet
from grader.judging.values.comparison import unmatched, values_match
from grader.judging.values.literals import literal
from grader.judging.values.ordering import comparable_rows, index_counts, is_reordering
from grader.judging.values.table_excerpts import LABELS, Cell, position_in, width_of_table
from grader.judging.values.tables import Array, Frame, Series
from grader.model import Comparison

MOST_ROWS_SEARCHED = 1000


class Fault(NamedTuple):
    message: Message
    advice: tuple[Message, ...] = ()
    marks: tuple[Cell | None, Cell | None] = None, None
    """In the expected table, and in the actual one."""


def quoted_value(value: object) -> str:
    return snippet(literal(value))


def table_fault(expected: Any, actual: Any, comparison: Comparison, ignore_order: bool) -> Fault:
    if type(expected) is Frame and (fault := _columns_fault(expected, actual, comparison)):
        return fault
    if isinstance(expected, Array) and expected.shape != actual.shape:
        message = say(
            "The shape should be {expected}, but is {actual}.",
            expected=quoted_value(expected.shape),
            actual=quoted_value(actual.shape),
        )
        return Fault(message, _reshaping(expected, actual, comparison))
    if expected.shape != actual.shape:
        message = say(
            "The number of rows should be {expected}, but is {actual}.",
            expected=expected.shape[0],
            actual=actual.shape[0],
        )
        row = _row_fault(expected, actual, comparison)
        return Fault(message, (row.message,), row.marks)
    if ignore_order:
        row = _row_fault(expected, actual, comparison)
        return row._replace(advice=(*row.advice, say("The order does not count.")))
    if isinstance(expected, Frame) and values_match(expected.data, actual.data, comparison):
        return _index_fault(expected, actual, comparison)
    fault = _cell_fault(expected, actual, comparison)
    if not is_reordering(expected, actual, comparison):
        return fault
    if isinstance(expected, Array) and len(expected.shape) == 1:
        return Fault(say("The values are right, but they come in another order."), (), fault.marks)
    return Fault(say("These are the right rows in another order."), (), fault.marks)


def _columns_fault(expected: Frame, actual: Frame, comparison: Comparison) -> Fault | None:
    wanted, given = expected.columns.cells, actual.columns.cells
    if values_match(wanted, given, comparison):
        return None
    missing, spare = unmatched(wanted, given, comparison)
    extra = (LABELS, spare[0]) if spare else None
    advice: list[Message] = []
    if missing is not None:
        if wanted[missing] in actual.index.names:
            advice.append(say("It is in the index. reset_index() makes it a column."))
        elif spare:
            advice.append(say("Yours has {names} instead.", names=_listed([given[n] for n in spare])))
        message = say("The column {name} is missing.", name=quoted_value(wanted[missing]))
        return Fault(message, tuple(advice), ((LABELS, missing), extra))
    if not spare:
        return Fault(
            say("The columns are right, but should come in this order: {names}.", names=_listed(wanted))
        )
    if given[spare[0]] in expected.index.names:
        advice.append(say("It should be the index. set_index() makes it that."))
    message = say("The column {name} should not be there.", name=quoted_value(given[spare[0]]))
    return Fault(message, tuple(advice), (None, extra))


def _listed(labels: list[Any]) -> str:
    return snippet(", ".join(map(quoted_value, labels[:50])), 200)


def _reshaping(expected: Array, actual: Array, comparison: Comparison) -> tuple[Message, ...]:
    if expected.cells and values_match(expected.cells, actual.cells, comparison):
        return (say("The values are right. Convert them with {code}", code=f".reshape{expected.shape}"),)
    if expected.cells and len(expected.shape) == 2 and expected.shape == actual.shape[::-1]:
        width = actual.shape[1]
        turned = [cell for column in range(width) for cell in actual.cells[column::width]]
        if values_match(expected.cells, turned, comparison):
            return (say("The values are right, but rows and columns are swapped."),)
    return ()


def _row_fault(expected: Any, actual: Any, comparison: Comparison) -> Fault:
    """A row that has no partner, wherever it may stand."""
    rows = comparable_rows(expected, actual, comparison)
    assert rows
    wanted, given = rows
    missing, spare = unmatched(wanted, given, comparison)
    with_label = isinstance(expected, Frame) and index_counts(expected, actual)
    if missing is None:
        message = say("The row {row} is one too many.", row=_row_text(actual, given[spare[0]], with_label))
        return Fault(message, (), (None, _row_mark(actual, spare[0])))
    row = _row_text(expected, wanted[missing], with_label)
    if any(values_match(wanted[missing], other, comparison) for other in given):
        message = say("The row {row} should come more often.", row=row)
    else:
        message = say("The row {row} is missing.", row=row)
    if not (spare and isinstance(expected, Frame)):
        return Fault(message, (), (_row_mark(expected, missing), None))
    wrong = {n: _wrong_places(wanted[missing], given[n], comparison) for n in spare[:MOST_ROWS_SEARCHED]}
    closest = min(wrong, key=lambda n: len(wrong[n]))
    advice = say("The closest of yours is {row}.", row=_row_text(actual, given[closest], with_label))
    column = next(iter(wrong[closest]), 0) - 1  # A row starts with its label.
    return Fault(message, (advice,), ((missing, column), (closest, column)))


def _row_text(table: Array | Frame, row: Any, with_label: bool) -> str:
    if isinstance(table, Array):
        return quoted_value(row)
    cells = quoted_value(row[1]) if isinstance(table, Series) else snippet(literal(row[1:]), 120)
    return f"{quoted_value(row[0])}: {cells}" if with_label else cells


def _row_mark(table: Array | Frame, row: int) -> Cell:
    if isinstance(table, Array):
        row *= len(table.cells) // table.shape[0] // width_of_table(table)
    return row, LABELS


def _wrong_places(expected: Any, actual: Any, comparison: Comparison) -> list[int]:
    pairs = enumerate(zip(expected, actual, strict=True))
    return [place for place, (wanted, given) in pairs if not values_match(wanted, given, comparison)]


def _index_fault(expected: Frame, actual: Frame, comparison: Comparison) -> Fault:
    wanted, given = expected.index.cells, actual.index.cells
    row = _wrong_places(wanted, given, comparison)[0]
    message = say(
        "The values are right, but the index is not: it has {actual} where {expected} should be.",
        expected=quoted_value(wanted[row]),
        actual=quoted_value(given[row]),
    )
    advice = say("reset_index(drop=True) numbers the rows from 0.")
    return Fault(message, (advice,) * (not expected.index.as_argument("index")), ((row, LABELS),) * 2)


def _cell_fault(expected: Any, actual: Any, comparison: Comparison) -> Fault:
    """The first wrong cell, row by row. There must be one."""
    place: Message
    wanted, given = (
        table.cells if isinstance(table, Array) else [cell for row in table.rows() for cell in row]
        for table in (expected, actual)
    )
    wrong = _wrong_places(wanted, given, comparison)
    row, column = divmod(wrong[0], width_of_table(expected))
    first, second = wanted[wrong[0]], given[wrong[0]]
    if isinstance(expected, Array):
        place = say("At [{position}]", position=position_in(expected.shape, wrong[0]))
    elif not values_match(label := expected.index.cells[row], actual.index.cells[row], comparison):
        first, second, column = label, actual.index.cells[row], LABELS
        place = say("In the index, at position {position}", position=row)
    elif isinstance(expected, Series):
        place = say("Row {row}", row=quoted_value(label))
    else:
        name = quoted_value(expected.columns.cells[column])
        place = say("Row {row}, column {column}", row=quoted_value(label), column=name)
    message = say(
        "{place}: expected {expected}, but found {actual}.",
        place=place,
        expected=quoted_value(first),
        actual=quoted_value(second),
    )
    count = say("Values that differ: {count} of {total}.", count=len(wrong), total=len(wanted))
    return Fault(message, (count,) * (len(wanted) > 1), ((row, column),) * 2)
