"""Python imports this as it starts, so that a cold run is a true `python file.py` with the harness in it."""

import os
import sys

STARTUP = os.path.dirname(__file__)


def enter_harness() -> None:
    package = type(sys)("_grader")
    package.__path__ = [os.path.dirname(STARTUP)]
    sys.modules["_grader"] = package
    for name in ("habits", "own_files", "report"):
        __import__(f"_grader.{name}")
    directory = os.getcwd()
    package.habits.forgive_habits()
    reporter = package.report.Reporter(directory)
    sys.excepthook = reporter.report_uncaught
    if chance := os.environ.pop("GRADER_CHANCE", ""):
        reporter.fix_chance(chance)
    if sys.platform == "linux":
        package.own_files.overlook_refused_metadata(directory)


def step_aside() -> None:
    """Gives the interpreter's own `sitecustomize`, if it has one, its turn."""
    sys.path.remove(STARTUP)
    del os.environ["PYTHONPATH"]
    this_module = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = this_module


enter_harness()
step_aside()
