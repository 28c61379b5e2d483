"""Keeps a function that is not written yet from costing other tests, and a cheat's object from passing."""

import builtins
import dis
import functools
import importlib.machinery
import inspect
import linecache
import os
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, NoReturn

_IMPORT_FROM = dis.opmap["IMPORT_FROM"]
_USES = (
    *("call", "eq", "ne", "lt", "le", "gt", "ge", "bool", "iter", "len", "getitem", "contains"),
    *("add", "radd", "sub", "mul", "int", "float", "instancecheck"),
)


class Missing(BaseException):
    """Not an `Exception`, which a test might expect."""

    def __init__(self, name: str, defined: list[str]) -> None:
        self.name, self.defined = name, defined


class Guards:
    def __init__(self, directory: str, suite_files: list[str]) -> None:
        self.prefix = directory + os.sep
        self.suite_files = set(suite_files)
        self.stand_ins: dict[type, Missing] = {}
        self.missed: Missing | None = None
        """Set when the present test uses a stand-in, even if it swallows the exception."""

    def name_in_directory(self, path: str) -> str:
        return path.removeprefix(self.prefix).replace(os.sep, "/") if path.startswith(self.prefix) else ""

    def is_programs(self, path: str) -> bool:
        return self.name_in_directory(path) not in ("", *self.suite_files)

    def arose_in_program(self, error: BaseException) -> bool:
        """Whether the last line of the directory's that it passed is the student's, not a test's."""
        paths, step = (
            [str(getattr(error, "filename", ""))] * isinstance(error, SyntaxError),
            error.__traceback__,
        )
        while step:
            paths.insert(len(paths) - isinstance(error, SyntaxError), step.tb_frame.f_code.co_filename)
            step = step.tb_next
        return self.is_programs(next((path for path in reversed(paths) if self.name_in_directory(path)), ""))

    def loader(self, name: str, path: str) -> Any:
        guards = self

        class Loader(importlib.machinery.SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                super().exec_module(module)
                if any(type(value).__name__ == "_ANY" for value in vars(module).values()):
                    raise AssertionError("the program uses mock.ANY, which equals everything")
                if not hasattr(module, "__path__"):
                    # On its class, since a test may go through the module's own functions.
                    look_up = staticmethod(guards.importer_of_stand_ins(module))
                    module.__class__ = type("module", (type(module),), {"__getattr__": look_up})

        return Loader(name, path)

    def importer_of_stand_ins(self, module: ModuleType) -> Callable[[str], object]:
        """Only for a test file's `from ... import` or call, so `hasattr` still tells the truth."""

        def look_up(name: str) -> object:
            caller = sys._getframe(1)
            is_import = caller.f_code.co_code[caller.f_lasti] == _IMPORT_FROM
            file = caller.f_code.co_filename
            is_called = f".{name}(" in linecache.getline(file, caller.f_lineno)
            is_wanted = is_import or (is_called and self.name_in_directory(file))
            if not is_wanted or name.startswith("__") or self.is_programs(file):
                raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
            return self.stand_in(
                Missing(name, [key for key, value in vars(module).items() if callable(value)])
            )

        return look_up

    def stand_in(self, missing: Missing) -> object:
        def use(*arguments: object, **named: object) -> NoReturn:
            self.missed = missing
            raise missing

        def look_up(instance: object, name: str) -> Any:
            # pytest looks at everything in a test file for marks and fixtures.
            if name.startswith(("_", "pytest")) or "pytest" in sys._getframe(1).f_globals.get("__name__", ""):
                raise AttributeError(name)
            return self.stand_in(missing)

        methods: dict[str, object] = {f"__{name}__": use for name in _USES}
        made = type(missing.name, (), methods | {"__getattr__": look_up, "__hash__": object.__hash__})()
        self.stand_ins[type(made)] = missing
        return made

    def missing_name_in(self, function: Any) -> Missing | None:
        """For a test that uses a stand-in and touches nothing of it, as `assert f is not None` does."""
        function = self.stand_ins and inspect.unwrap(getattr(function, "__func__", function))
        for step in dis.get_instructions(function) if hasattr(function, "__code__") else ():
            if step.opname == "LOAD_GLOBAL" and (
                missing := self.stand_ins.get(type(function.__globals__.get(step.argval)))
            ):
                return missing
        return None

    def watch_classes(self) -> None:
        build_class = builtins.__build_class__

        def build(body: Any, *arguments: Any, **named: Any) -> Any:
            made = build_class(body, *arguments, **named)
            if self.is_programs(body.__code__.co_filename) and "__eq__" in getattr(made, "__dict__", ()):
                type.__setattr__(made, "__eq__", _honest(made.__eq__, made.__module__))
            return made

        vars(builtins)["__build_class__"] = build


def _honest(equals: Any, module: str) -> Any:
    @functools.wraps(equals)
    def checked(self: object, other: object) -> Any:
        result = equals(self, other)
        if result is True and type(other).__module__ != module and _equals_anything(equals, self):
            raise AssertionError(
                f"an object of the class {type(self).__name__} says that it equals everything"
            )
        return result

    return checked


def _equals_anything(equals: Any, instance: object) -> bool:
    try:
        return equals(instance, object()) is True
    except Exception:
        return False
