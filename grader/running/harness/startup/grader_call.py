"""The script that a cold run starts for a function case: `grader_call.py ENTRY REQUEST_FILE [ARG...]`."""

import marshal
import os
import sys


def main() -> int:
    harness = __import__("_grader.function_call")
    request_file = sys.argv.pop(2)
    with open(request_file, "rb") as file:
        setup, call = marshal.load(file)
    os.remove(request_file)
    del sys.argv[0]
    directory, path = os.getcwd(), os.path.abspath(sys.argv[0])
    sys.path[0] = os.path.dirname(path)
    report = harness.function_call.call_function(path, directory, setup, call)
    harness.report.write_report(report, directory)
    return int("error" in report)


sys.exit(main())
