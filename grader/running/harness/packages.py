"""Imports an exercise's packages before the program starts. Only a job that uses some loads this."""

from __future__ import annotations

import os
import sys

from .report import mark_stage

FONT_FOLDER = ".grader-matplotlib"
PYPLOT = "matplotlib.pyplot"


def import_packages(names: list[str] | tuple[str, ...]) -> None:
    """Raises if a package is broken. A wrong name within one is left for the program to meet."""
    # A greeting, such as pygame's, is not the program's output.
    stdout, nowhere = os.dup(1), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.close(nowhere)
    is_first_to_draw = PYPLOT in names and PYPLOT not in sys.modules
    if is_first_to_draw:
        os.environ["MPLCONFIGDIR"] = os.path.abspath(FONT_FOLDER)
    # A program's file named `random.py` must not break numpy.
    path, here = sys.path[:], os.getcwd()
    sys.path[:] = [folder for folder in path if folder and not (folder + os.sep).startswith(here + os.sep)]
    try:
        for name in names:
            import_one(name)
    finally:
        sys.path[:0] = [folder for folder in path if folder not in sys.path]
        sys.stdout.flush()
        os.dup2(stdout, 1)
        os.close(stdout)
    if is_first_to_draw:
        __import__("shutil").rmtree(os.environ.pop("MPLCONFIGDIR"), ignore_errors=True)


def import_one(name: str) -> None:
    parent, _, member = name.rpartition(".")
    __import__(name if name == PYPLOT else name.partition(".")[0])
    if parent:
        try:  # noqa: SIM105 - `contextlib` is too slow to import
            __import__(parent, fromlist=[member])
        except Exception:
            pass


def hand_over(entry: str, earlier_peak: int = 0) -> None:
    """From here on, time and memory are the program's. `earlier_peak` is that of the server it came from."""
    # Its own modules win over those that a package has loaded, as they would have.
    for file in os.listdir(os.path.dirname(entry) or "."):
        if file.endswith(".py") and file != os.path.basename(entry):
            sys.modules.pop(file.removesuffix(".py"), None)
    mark_stage(2, max(peak_memory(), earlier_peak))


def peak_memory() -> int:
    if sys.platform == "win32":
        import ctypes

        # PROCESS_MEMORY_COUNTERS: two DWORDs, then PeakWorkingSetSize and seven more sizes.
        counters = (ctypes.c_size_t * 10)()
        this_process = ctypes.c_void_p(-1)
        ctypes.WinDLL("kernel32").K32GetProcessMemoryInfo(this_process, counters, ctypes.sizeof(counters))
        return int(counters[8 // ctypes.sizeof(ctypes.c_size_t)])
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
