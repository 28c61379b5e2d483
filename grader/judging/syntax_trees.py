"""Parses other people's Python without side effects."""

from __future__ import annotations

import ast
import warnings


def parse_quietly(source: str | bytes, file_name: str = "<text>") -> ast.Module:
    """Prints no warning, and raises only `SyntaxError`."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ast.parse(source, file_name)
        except (ValueError, RecursionError, MemoryError) as error:
            raise SyntaxError(str(error) or "too deeply nested") from None
