"""Stands in for gradescope-utils, so that a suite written for Gradescope runs as it is."""

import functools
import os
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any


def _marking(attribute: str) -> Callable[..., Any]:
    def with_value(value: object = None, *more: object) -> Callable[[Any], Any]:
        def mark(test: Any) -> Any:
            setattr(test, attribute, value)
            return test

        return mark

    return with_value


def _partial_credit(weight: float) -> Callable[[Any], Any]:
    def decorate(test: Any) -> Any:
        earned: dict[str, float] = {}

        @functools.wraps(test)
        def scored(*arguments: object) -> None:
            test(*arguments, set_score=lambda score: earned.update(share=max(score / weight, 0.0)))

        vars(scored).update(__weight__=weight, earned=earned)
        return scored

    return decorate


def _leaderboard(*column: object, **order: object) -> Callable[[Any], Any]:
    return lambda test: functools.wraps(test)(
        lambda self: test(self, set_leaderboard_value=lambda value: None)
    )


def offer_gradescope_utils() -> None:
    decorators = {
        name: _marking(f"__{name}__") for name in ("weight", "visibility", "number", "tags", "hide_errors")
    }
    contents: dict[str, dict[str, Any]] = {
        "": {},
        ".autograder_utils": {},
        ".autograder_utils.decorators": decorators
        | {"partial_credit": _partial_credit, "leaderboard": _leaderboard},
        ".autograder_utils.files": {
            "check_submitted_files": lambda paths, base=None: [
                path for path in paths if not os.path.isfile(path)
            ]
        },
    }
    for ending, names in contents.items():
        module = sys.modules[f"gradescope_utils{ending}"] = ModuleType(f"gradescope_utils{ending}")
        vars(module).update(names, __path__=[])
