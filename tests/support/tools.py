"""Skips a test on a machine that lacks an outside program or a system. CI must have them all."""

import os
import shutil
import sys

import pytest

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")


def require_tool(*names):
    """The path of the first of `names` that is installed."""
    for name in names:
        if path := shutil.which(name):
            return path
    if os.environ.get("GRADER_TESTS_NEED_TOOLS"):
        pytest.fail(f"{names[0]} is not installed")
    pytest.skip(f"{names[0]} is not installed")
