"""The files that a student begins with, under the names by which `grade` will find them."""

import re
import sys
from collections.abc import Iterable
from dataclasses import replace

from grader.model import PYTHON, Exercise, Program, one_file_program


def starting_program(exercise: Exercise) -> Program:
    names = [name for name in (exercise.entry, *exercise.submit) if name.endswith(".py")]
    # A file called `statistics.py` would import itself.
    own = f"{'solution' if exercise.id in sys.stdlib_module_names else exercise.id}.py"
    main = next((name for name in names if name in (exercise.entry, own, "main.py")), [*names, own][0])
    start = exercise.starter
    if not start or start.language.id != PYTHON.id:
        start = one_file_program(main, "")
    elif len(start.files) == 1 and not any(is_among(name, start.files) for name in names or [own]):
        start = replace(start, entry=main, files={main: start.source})
    lacking = (name for name in names if not is_among(name, start.files))
    return replace(start, files={**start.files, **dict.fromkeys(lacking, b"")})


def is_among(name: str, paths: Iterable[str]) -> bool:
    """In whichever folder, as a script or a notebook, and with `-` or `_`."""

    def plain(path: str) -> str:
        return "/" + re.sub(r"\.ipynb$", ".py", path.lower().replace("-", "_"))

    return any(plain(path).endswith(plain(name)) for path in paths)
