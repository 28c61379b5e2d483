"""Parses other people's Python without side effects."""

import ast
import contextlib
import sys
import warnings

from grader.base.notebook_scripts import script_cells

# Shorter sources cannot nest deeply enough to exhaust a stack.
SAFE_LENGTH = 4000


def parse_quietly(source: str | bytes, file_name: str = "<text>", is_cell: bool = False) -> ast.Module:
    """Prints no warning, and raises only `SyntaxError`. Of a notebook, it gives the cells that can run."""
    if not is_cell and (cells := script_cells(source)):
        body: list[ast.stmt] = []
        for cell in cells:
            with contextlib.suppress(SyntaxError):
                body += ast.increment_lineno(parse_quietly(cell.code, file_name, True), cell.start).body
        return ast.Module(body, [])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            if is_cell or (sys.version_info < (3, 11) and len(source) > SAFE_LENGTH):
                # There `ast.parse` crashes the interpreter on a very long chain; the compiler refuses it.
                compile(
                    source, file_name, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT * is_cell, dont_inherit=True
                )
            return ast.parse(source, file_name)
        except (ValueError, RecursionError, MemoryError) as error:
            raise SyntaxError(str(error) or "too deeply nested") from None
