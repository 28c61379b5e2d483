"""The script that a cold run starts for a function case: `grader_call.py ENTRY REQUEST_FILE [ARG...]`."""

import marshal
import os
import sys


def main() -> int:
    harness = __import__("_grader.function_call").function_call
    request_file = sys.argv.pop(2)
    with open(request_file, "rb") as file:
        setup, call = marshal.load(file)
    os.remove(request_file)
    del sys.argv[0]
    directory, path = os.getcwd(), os.path.abspath(sys.argv[0])
    sys.path[0] = os.path.dirname(path)
    code = harness.compile_file(path)
    if isinstance(code, Exception):
        sys.excepthook(type(code), code, None)
        return 1
    reporter = sys.modules["_grader.report"].Reporter(directory)
    return int(harness.call_function(code, harness.compile_call(setup, call), reporter))


sys.exit(main())
