"""What a cold run starts for a kind with a harness: `grader_kind.py ENTRY REQUEST_FILE [ARG...]`."""

import marshal
import os
import sys


def main() -> int:
    loading = __import__("_grader.loading").loading
    request_file = sys.argv.pop(2)
    with open(request_file, "rb") as file:
        kind, request = marshal.load(file)
    os.remove(request_file)
    harness = loading.load_harness(kind)
    del sys.argv[0]
    path = os.path.abspath(sys.argv[0])
    sys.path[0] = os.path.dirname(path)
    code = loading.compile_file(path)
    if isinstance(code, Exception):
        sys.excepthook(type(code), code, None)
        return 1
    reporter = sys.modules["_grader"].reporter
    return int(harness.run(code, harness.prepare(*request), reporter))


sys.exit(main())
