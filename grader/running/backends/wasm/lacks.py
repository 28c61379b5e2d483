"""Tells what WebAssembly lacks from the program's own mistakes, by the exceptions that reached it."""

import re
import sys
from importlib import import_module
from importlib.util import find_spec

DEEPER_STACK = "a deeper stack"
_SIGNS = {
    "start new thread|setting stack size": "threads",
    "does not support processes|No module named '_(multiprocessing|posixsubprocess)'": "other processes",
    "Stack overflow": DEEPER_STACK,
    r"OverflowError.*(convert to C|index-sized|too many items)": "a 64-bit computer",
    "ZoneInfoNotFoundError": "time zones",
    "Not supported|Function not implemented": "a call to the system",
}
_NEVER_IMPORTED = {"antigravity", "this", "turtle"}
"""Two act when they are imported, and programs get our own turtle."""


def lack_behind(error: str, has_readable: bool) -> str:
    """Never the program's own words, which could hold a hidden case's data. Empty for its own mistake."""
    if sign := next((sign for sign in _SIGNS if re.search(sign, error)), None):
        return _SIGNS[sign]
    # A `readable` folder is there under one spelling only. No disk is asked: a path can name a server.
    if has_readable and re.search(r"No such file or directory: '(/|[A-Za-z]:)", error):
        return "a file by that spelling of its path"
    if found := re.search(r"No module named '([A-Za-z_]\w*)[\w.]*'", error, re.ASCII):
        name = found[1]
        is_here = name in sys.stdlib_module_names or (name not in ("__main__", "grader") and find_spec(name))
        return f"the module {name.lstrip('_')}" if is_here else ""
    found = re.search(r"module '(\w+)' has no attribute '(\w+)'", error)
    imported = re.search(r"import name '(\w+)' from '(\w+)'", error)
    module, name = found.groups() if found else imported.group(2, 1) if imported else ("", "")
    return f"{module}.{name}" if _is_in_our_library(module, name) else ""


def _is_in_our_library(module: str, name: str) -> bool:
    """WebAssembly has only a part of some modules, and its newer Python has dropped some names."""
    try:
        return module in sys.stdlib_module_names - _NEVER_IMPORTED and hasattr(import_module(module), name)
    except ImportError:
        return False
