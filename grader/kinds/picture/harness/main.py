"""What `running/harness/habits.py` calls when a program imports `turtle` or matplotlib.

This harness runs no program, so it serves every kind of case. Each recorder joins `reporter.recorders`.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def record(module: Any, reporter: Any) -> None:
    if module.__name__ == "turtle":
        from .turtle_module import fill_module

        fill_module(module, reporter)
    elif module.__name__ == "matplotlib.figure":
        from .figures import Figures

        reporter.recorders["plot"] = Figures(module, reporter)
    elif figures := reporter.recorders.get("plot"):
        figures.take_over(module)
