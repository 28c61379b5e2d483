"""Parses other people's Python without side effects."""

import ast
import sys
import warnings

# Shorter sources cannot nest deeply enough to exhaust a stack.
SAFE_LENGTH = 4000


def parse_quietly(source: str | bytes, file_name: str = "<text>") -> ast.Module:
    """Prints no warning, and raises only `SyntaxError`."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            if sys.version_info < (3, 11) and len(source) > SAFE_LENGTH:
                # There `ast.parse` crashes the interpreter on a very long chain; the compiler refuses it.
                compile(source, file_name, "exec", dont_inherit=True)
            return ast.parse(source, file_name)
        except (ValueError, RecursionError, MemoryError) as error:
            raise SyntaxError(str(error) or "too deeply nested") from None
