"""A server's part in runs that use an exercise's packages: it imports them once, for all its children."""

from __future__ import annotations

import gc
import sys

from ....harness import cell_errors, cells, jupyter  # noqa: F401 - or each notebook would import them
from ....harness.packages import hand_over, import_packages, peak_memory
from ....harness.warm_python import WarmPython


class PythonWithPackages(WarmPython):
    def __init__(self, modules: list[str]) -> None:
        super().__init__()
        # Some installers compile nothing, and a confined child cannot keep what it compiles.
        sys.dont_write_bytecode = False
        gc.disable()
        import_packages(modules)
        gc.enable()
        sys.dont_write_bytecode = True
        self.peak = peak_memory()

    def import_first(self, names: tuple[str, ...], entry: str) -> None:
        if numpy_random := sys.modules.get("numpy.random"):
            numpy_random.seed()
        known = len(sys.modules)
        import_packages(names)
        if len(sys.modules) > known:
            gc.freeze()
            self.renew_main()
        hand_over(entry, self.peak)
