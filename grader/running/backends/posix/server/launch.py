"""Started as a script by any interpreter, which need not have the grader installed."""

import os
import sys

# Bare packages, since the real ones would import the rest of the grader.
folder = os.path.dirname(__file__)
for name in ("_grader.backends.posix", "_grader.backends", "_grader"):
    folder = os.path.dirname(folder)
    sys.modules[name] = type(sys)(name)
    sys.modules[name].__path__ = [folder]
del sys.path[0]
try:
    __import__("_grader.backends.posix.server.serving", fromlist=["serve"]).serve(*sys.argv[1:])
finally:
    # The server's own hook would show only a student's lines of our traceback.
    sys.excepthook = sys.__excepthook__
