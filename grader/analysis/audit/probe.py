"""Notes what an instrumented reference does. Copied beside it, so it uses only the standard library."""

from __future__ import annotations

import atexit
import json
import os
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

REPORT = "_grader_probe.json"
MOST_STATES = 40
"""A condition that meets more states than this is no small table of rules."""


class Probe:
    def __init__(self) -> None:
        self.statements: set[int] = set()
        self.states: dict[int, set[tuple[object, ...]]] = {}
        self._path = os.path.abspath(REPORT)
        atexit.register(self._write)

    def decide(self, decision: int, outcome: T, *operands: Callable[[], object]) -> T:
        """Looks at every operand, even one that `and` or `or` skipped."""
        states = self.states.setdefault(decision, set())
        if len(states) <= MOST_STATES:
            try:
                state = tuple([operand() for operand in operands])
            except Exception:  # The skipped operand was skipped for a reason.
                return outcome
            if all(type(value) in (bool, int, str) for value in state):
                states.add((bool(outcome), *state))
        return outcome

    def _write(self) -> None:
        states = [[decision, list(seen)] for decision, seen in self.states.items()]
        with open(self._path, "w", encoding="utf-8") as file:
            json.dump([list(self.statements), states], file)
