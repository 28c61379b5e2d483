"""Skips a test on a machine that lacks an outside program or a system. CI must have them all."""

import os
import shutil
import sys
from importlib.util import find_spec

import pytest

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")


def require_tool(*names):
    """The path of the first of `names` that is installed."""
    for name in names:
        if path := shutil.which(name):
            return path
    return _lacking(names[0])


def require_packages(*modules):
    """Such as numpy and pandas. It does not import them, which would be slow."""
    for module in modules:
        if not find_spec(module):
            _lacking(module)


def _lacking(name):
    if os.environ.get("GRADER_TESTS_NEED_TOOLS"):
        pytest.fail(f"{name} is not installed")
    pytest.skip(f"{name} is not installed")
