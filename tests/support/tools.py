"""Skips a test on a machine that lacks an outside program. CI must have them all."""

import os
import shutil

import pytest


def require_tool(*names):
    """The path of the first of `names` that is installed."""
    for name in names:
        if path := shutil.which(name):
            return path
    if os.environ.get("GRADER_TESTS_NEED_TOOLS"):
        pytest.fail(f"{names[0]} is not installed")
    pytest.skip(f"{names[0]} is not installed")
