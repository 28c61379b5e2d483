"""A returned value against the expected one, under the keys of its case."""

from typing import Any, NamedTuple

from grader.judging.finding import Finding
from grader.judging.values.comparison import canonical_text, values_match
from grader.judging.values.data import Data, Table, holds
from grader.model import Comparison, Excerpt


class Expectation(NamedTuple):
    value: Any
    comparison: Comparison
    ignore_order: bool = False
    arrays_as_lists: bool = False

    def is_met_by(self, actual: object) -> bool:
        return values_match(self.value, actual, self.comparison) or (
            (self.ignore_order or self.arrays_as_lists)
            and values_match(self.value, self.aligned(actual), self.comparison)
        )

    def aligned(self, actual: object) -> object:
        """Rid of the differences that the case forgives."""
        if self.arrays_as_lists:
            from grader.judging.values.plain_forms import plain_like

            actual = plain_like(self.value, actual)
        if self.ignore_order:
            from grader.judging.values.ordering import in_expected_order

            actual = in_expected_order(self.value, actual, self.comparison)
        return actual

    def difference(self, actual: object) -> Finding | None:
        """Of a wrong value; `None` where it is enough to quote both."""
        if not (self.ignore_order or holds((self.value, actual), Table)):
            return None
        from grader.judging.values.differences import value_difference

        return value_difference(self.value, self.aligned(actual), self.comparison, self.ignore_order)

    def signature(self, actual: object) -> str:
        if self.ignore_order:
            from grader.judging.values.ordering import orderless_text

            return orderless_text(actual, self.comparison)
        return canonical_text(actual, self.comparison, self.arrays_as_lists or holds(self.value, Data))


def table_excerpt(value: object) -> Excerpt | None:
    if not isinstance(value, Table):
        return None
    from grader.judging.values.table_excerpts import excerpt_of_table

    return excerpt_of_table(value)
