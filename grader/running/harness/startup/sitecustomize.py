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
    if sys.platform == "linux":
        package.own_files.overlook_refused_metadata(directory)
    reporter = package.report.Reporter(directory)
    if imports := os.environ.pop("GRADER_IMPORTS", ""):
        import_first(*imports.split("\n"))
    sys.excepthook = reporter.report_uncaught
    if chance := os.environ.pop("GRADER_CHANCE", ""):
        reporter.fix_chance(chance)


def import_first(entry: str, *names: str) -> None:
    packages = __import__("_grader.packages").packages
    try:
        packages.import_packages(names)
    except BaseException as error:
        # Python would only warn, and go on to blame the program.
        sys.__excepthook__(type(error), error, error.__traceback__)
        os._exit(1)
    packages.hand_over(entry)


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
