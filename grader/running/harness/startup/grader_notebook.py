"""What a cold run starts for a notebook that is the whole program: `grader_notebook.py ENTRY [ARG...]`."""


def notebook_code() -> object:
    import os
    import sys

    del sys.argv[0], globals()["notebook_code"]
    path = globals()["__file__"] = os.path.abspath(sys.argv[0])
    sys.path[0] = os.path.dirname(path)
    return __import__("_grader.loading").loading.compile_file(path)


exec(notebook_code())  # type: ignore[arg-type]
