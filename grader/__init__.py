"""Grades students' programs. The names here are the whole public API; see docs/api.md."""

# Not from `typing`: until `__main__` runs, Ctrl-C ends in a traceback.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from grader.api import check, grade, load_course
    from grader.base import UsageError
    from grader.model import CaseResult, Course, ExerciseResult, Gradebook, Status, StudentResult, Verdict

__all__ = [
    "CaseResult",
    "Course",
    "ExerciseResult",
    "Gradebook",
    "Status",
    "StudentResult",
    "UsageError",
    "Verdict",
    "check",
    "grade",
    "load_course",
]


def __getattr__(name: str) -> object:
    """Loads on first use: every command, and the browser page, imports this file too."""
    from importlib import import_module

    if name in __all__:
        for module in map(import_module, ("grader.base", "grader.model", "grader.api")):
            if hasattr(module, name):
                return getattr(module, name)
    raise AttributeError(f"module 'grader' has no attribute {name!r}")
