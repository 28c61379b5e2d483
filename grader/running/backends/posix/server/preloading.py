"""Standard modules that the server loads once, for every program that imports them.

A program finds only those that its own imports would have loaded, or `importlib.machinery` would work
without its import after a classmate's `dataclasses`. The others are hidden until it imports them.
"""

from __future__ import annotations

import builtins
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from types import FrameType, ModuleType
    from typing import Any


class Preloads:
    """Also the finder and the loader of the hidden ones."""

    def __init__(self) -> None:
        self.imports: dict[str, set[str]] = {}
        """What loading each of them brings in directly."""
        self.hidden: dict[str, ModuleType] = {}
        self.shown: tuple[str, ...] = ()
        self.sought: set[str] = set()
        sys.meta_path.insert(0, self)

    def show_only(self, names: tuple[str, ...]) -> None:
        if names == self.shown:
            return
        self.shown = names
        if unknown := [name for name in names if name not in self.imports]:
            self.reveal(list(self.hidden))
            self.load(unknown)
        wanted = self.with_imports(names)
        self.hide(self.imports.keys() - wanted - self.hidden.keys())
        self.reveal(wanted)

    def load(self, names: list[str]) -> None:
        before, real_import = set(sys.modules), builtins.__import__
        imports: dict[str, set[str]] = {}

        def noting_import(
            name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
        ) -> ModuleType:
            module = real_import(name, globals, locals, fromlist, level)
            name = module.__name__ if level else name
            found = imports.setdefault(module_being_loaded(sys._getframe()), set())
            found.update([name], (f"{name}.{part}" for part in fromlist or ()))
            return module

        builtins.__import__ = noting_import
        # A program's files are there already, and `copy` would run one that is named org.py.
        directory = sys.path.pop(0)
        try:
            for name in names:
                real_import(name)
        finally:
            builtins.__import__ = real_import
            sys.path.insert(0, directory)
        loaded = sys.modules.keys() - before
        for name in loaded:
            parent = name.rpartition(".")[0]
            imports.setdefault(name, set()).add(parent)
            # One that nobody sought was put there by its package, as `importlib._bootstrap` is.
            if name not in self.sought:
                imports.setdefault(parent, set()).add(name)
        known = loaded | self.imports.keys()
        self.imports |= {name: imports[name] & known for name in loaded}

    def with_imports(self, names: Iterable[str]) -> set[str]:
        found, pending = set(), list(names)
        while pending:
            if (name := pending.pop()) in self.imports and name not in found:
                found.add(name)
                pending += self.imports[name]
        return found

    def hide(self, names: Iterable[str]) -> None:
        for name in names:
            module = self.hidden[name] = sys.modules.pop(name)
            parent, _, child = name.rpartition(".")
            package = sys.modules.get(parent) or self.hidden.get(parent)
            if package and vars(package).get(child) is module:
                delattr(package, child)

    def reveal(self, names: Iterable[str]) -> None:
        for name in sorted(self.hidden.keys() & names):
            module = sys.modules[name] = self.hidden.pop(name)
            parent, _, child = name.rpartition(".")
            if parent:
                vars(sys.modules[parent]).setdefault(child, module)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        self.sought.add(name)
        if name not in self.hidden:
            return None
        origin = getattr(self.hidden[name], "__file__", None)
        return sys.modules["_frozen_importlib"].ModuleSpec(name, self, origin=origin)

    def create_module(self, spec: Any) -> None:
        """A blank one will do: `import` gives whatever is in `sys.modules` afterwards."""

    def exec_module(self, blank: ModuleType) -> None:
        self.reveal(self.with_imports([blank.__name__]))


def module_being_loaded(frame: FrameType | None) -> str:
    """Not the importing code's own module: that may be a function of another's, or be written in C."""
    while frame and frame.f_code.co_name != "_find_and_load":
        frame = frame.f_back
    return frame.f_locals["name"] if frame else ""
