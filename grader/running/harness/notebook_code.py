"""Reads and compiles a notebook's script, whose form `base/notebook_scripts.py` gives."""

from __future__ import annotations

import _ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

NOTEBOOK_HEADER = b"# The code cells of a notebook."
CELL_MARK = "# %% cell "
FUTURE_ANNOTATIONS = 0x1000000
START = f"__import__('{__package__}.cells', fromlist=['run_cells']).run_cells()"


def compile_notebook(source: bytes, path: str) -> CodeType:
    """Code that calls `run_cells`. Its last constants are a mark and a code, or a text, for each cell.

    So it can be kept, passed to `exec` and searched for names like any script's.
    """
    cells: list[object] = []
    flags, start = _ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, 1
    for piece in source.decode(errors="replace").split("\n" + CELL_MARK):
        mark, _, text = piece.partition("\n")
        cell: str | CodeType = text
        if "%%writefile" not in mark and "%%appendfile" not in mark:
            cell = "\n" * start + text
            try:
                cell = compile(cell, path, "exec", flags, dont_inherit=True)
                flags |= cell.co_flags & FUTURE_ANNOTATIONS
            except Exception:
                pass  # Compiling it again in its turn will say why.
        cells += [mark, cell]
        start += piece.count("\n") + 1
    code = compile(START, path, "exec", dont_inherit=True)
    return code.replace(co_consts=(*code.co_consts, CELL_MARK, *cells), co_name="<notebook>")


def lines_of(path: str) -> list[str]:
    """Empty unless it is a notebook's script."""
    try:
        with open(path, "rb") as file:
            source = file.read()
    except (OSError, ValueError):
        return []
    return source.decode(errors="replace").split("\n") if source.startswith(NOTEBOOK_HEADER) else []
