"""Runs one test file with pytest.

Importing this sets pytest up, which takes far longer than most suites do. A warm server does that once.
"""

import _imp
import ast
import importlib.machinery
import json
import os
import sys
from types import CodeType
from typing import Any

from _pytest.assertion.rewrite import rewrite_asserts
from _pytest.config import _prepareconfig
from _pytest.main import Session

from .gradescope import offer_gradescope_utils
from .guards import Guards
from .plugin import Capture, LogPlugin

_UNUSED_PLUGINS = (
    "cacheprovider",
    "faulthandler",
    "pastebin",
    "stepwise",
    "threadexception",
    "unraisableexception",
)


def _started_session() -> Any:
    """With no settings, plugin or conftest.py from the directory or from this computer."""
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    options = ["--rootdir=.", "--confcutdir=.", "--noconftest", "--basetemp=.grader-tmp"]
    # WebAssembly has no such device, and no settings to find.
    options += ["-c", os.devnull] if sys.platform != "wasi" else []
    options += ["--assert=plain", "--capture=no", "--tb=no", "-qq", "--color=no", "--doctest-glob=*.md"]
    options += [word for name in _UNUSED_PLUGINS for word in ("-p", f"no:{name}")]
    stdout, sys.stdout = sys.stdout, Capture()
    argv, sys.argv = sys.argv, ["pytest"]
    try:
        config = _prepareconfig(options)
        config._do_configure()
        session = Session.from_config(config)
        config.hook.pytest_sessionstart(session=session)
    finally:
        sys.stdout, sys.argv = stdout, argv
    return session


SESSION = _started_session()
CONFIG = SESSION.config


def prepare(order: str, *names_and_sources: str) -> tuple[str, dict[str, CodeType]]:
    """Rewrites the assertions, so that a failure shows its values. It is kept for the whole class."""
    compiled = {}
    for name, source in zip(names_and_sources[::2], names_and_sources[1::2], strict=True):
        try:
            tree = ast.parse(source, name)
            rewrite_asserts(tree, source.encode(), name)
            compiled[name] = compile(tree, name, "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError):
            continue  # Importing it will say why.
    return order, compiled


class _PreparedLoader(importlib.machinery.SourceFileLoader):
    code: CodeType

    def get_code(self, fullname: str) -> CodeType:
        vars(_imp)["_fix_co_filename"](self.code, self.path)
        return self.code


class _Finder:
    """Gives the tests their prepared code, and the guards the program's modules."""

    def __init__(self, compiled: dict[str, CodeType], guards: Guards) -> None:
        self.compiled, self.guards = compiled, guards

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        spec: Any = importlib.machinery.PathFinder.find_spec(name, path)
        if not (spec and spec.origin and (file := self.guards.name_in_directory(spec.origin))):
            return None
        if file in self.compiled:
            spec.loader = _PreparedLoader(name, spec.origin)
            spec.loader.code = self.compiled[file]
        elif self.guards.is_programs(spec.origin):
            spec.loader = self.guards.loader(name, spec.origin)
        return spec


def run(code: CodeType, prepared: tuple[str, dict[str, CodeType]], reporter: Any) -> int:
    order, directory = json.loads(prepared[0]), reporter.directory
    guards = Guards(directory, order["suite_files"])
    plugin = LogPlugin(order, reporter, guards)
    folders = order["file"].split("/")[:-1]
    sys.path[:0] = dict.fromkeys([directory, os.path.join(directory, *folders)])
    sys.meta_path.insert(0, _Finder(prepared[1], guards))
    # The student's module wins over one of that name that pytest has loaded, such as `calendar`.
    for name in (
        order["module"],
        *(file.removesuffix(".py") for file in os.listdir(directory) if file.endswith(".py")),
    ):
        if name == order["module"] or (name not in sys.stdlib_module_names and "pytest" not in name):
            sys.modules.pop(name, None)
    offer_gradescope_utils()
    if code.co_name == "<notebook>":
        reporter.expect_notebooks()
    plugin.begin()
    CONFIG.pluginmanager.register(plugin)
    CONFIG.args = [order["file"]]
    CONFIG.option.doctestmodules = order["file"].endswith("_doctests.py")
    started = CONFIG.pluginmanager.get_plugins()
    try:
        for parts in ([*folders[:depth], "conftest"] for depth in range(len(folders) + 1)):
            if (file := "/".join(parts) + ".py") in guards.suite_files:
                conftest = importlib.import_module(".".join(parts))
                CONFIG.pluginmanager.consider_conftest(conftest, os.path.abspath(file))
        CONFIG.pluginmanager.subset_hook_caller("pytest_sessionstart", started)(session=SESSION)
        CONFIG.hook.pytest_collection(session=SESSION)
    except BaseException as error:
        plugin.fail_to_load(error)
    plugin.run_tests(SESSION)
    return 0
