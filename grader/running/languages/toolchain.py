"""Finds a language's compiler and runtime on this computer."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from typing import NamedTuple

from grader.kinds import KINDS
from grader.model import PYTHON, Language
from grader.running.languages import interpreter_facts

OLDEST_PYTHON = (3, 10)
SECONDS_TO_ANSWER = 30


class MissingToolchain(Exception):
    """The text says what to install."""


class Toolchain(NamedTuple):
    executables: Mapping[str, str]
    """Full paths, by the first word of each of the language's commands."""
    prefixes: tuple[str, ...]
    libraries: tuple[str, ...] = ()
    user_base: str = ""
    """Where `pip install --user` puts packages; a program's own home folder is elsewhere."""
    lent: tuple[str, ...] = ()
    """The grader's own packages that harnesses import, for a Python other than its own."""
    package_folders: tuple[str, ...] = ()
    is_managed: bool = False
    """By the system or by uv, so that pip refuses to install into it."""

    @property
    def fingerprint(self) -> str:
        """Changes with an upgrade, and when a Python package is installed or removed."""
        return repr(file_stamps([*self.executables.values(), *self.libraries]))


class Toolchains:
    """Finds each language's toolchain once."""

    def __init__(self, python: str | None) -> None:
        self.python = python
        self.found: dict[Language, Toolchain] = {}

    def of(self, language: Language) -> Toolchain:
        """Raises `MissingToolchain`."""
        if language not in self.found:
            self.found[language] = find_toolchain(language, self.python)
        return self.found[language]

    def lack(self, language: Language) -> str:
        """What to install; empty if nothing."""
        try:
            self.of(language)
        except MissingToolchain as missing:
            return str(missing)
        return ""


def file_stamps(paths: Iterable[str]) -> list[tuple[str, int, int]]:
    stamps = []
    for path in paths:
        try:
            status = os.stat(path)
        except OSError:
            continue
        stamps.append((os.path.realpath(path), status.st_size, status.st_mtime_ns))
    return stamps


def find_toolchain(language: Language, python: str | None) -> Toolchain:
    if language.id == PYTHON.id:
        return find_python(python)
    executables = {}
    for command in (language.compile, language.run):
        if command and not command[0].startswith(("{", "./")):
            path = shutil.which(command[0])
            if path is None:
                advice = f"Install {language.install}" if language.install else "Install it"
                raise MissingToolchain(
                    f"{language.name} needs `{command[0]}`, which was not found. {advice}."
                )
            executables[command[0]] = os.path.abspath(path)
    places = (place for path in executables.values() for place in (path, os.path.realpath(path)))
    prefixes = {os.path.dirname(os.path.dirname(place)) for place in places}
    return Toolchain(executables, tuple(sorted(prefixes)), tuple(map(os.path.realpath, executables.values())))


def find_python(python: str | None) -> Toolchain:
    facts = interpreter_facts.interpreter_facts() if python is None else ask_interpreter(python)
    if tuple(map(int, facts["version"])) < OLDEST_PYTHON:
        raise MissingToolchain(f"{python} is Python {'.'.join(facts['version'])}; 3.10 or later is needed.")
    lent = library_places() if python else ()
    return Toolchain(
        {PYTHON.run[0]: facts["executable"][0]},
        tuple(facts["prefixes"]),
        (*facts["libraries"], *lent),
        "".join(facts["user_base"]),
        lent,
        tuple(facts["packages"]),
        bool(facts["is_managed"]),
    )


def library_places() -> tuple[str, ...]:
    """The folder or the file of each library that a kind's harness needs."""
    specs = (find_spec(name) for kind in KINDS for name in kind.libraries)
    origins = (spec.origin for spec in specs if spec and spec.origin)
    return tuple(dict.fromkeys(origin.removesuffix(f"{os.sep}__init__.py") for origin in origins))


def ask_interpreter(python: str) -> dict[str, list[str]]:
    """Also sees through launchers and shims, which would not work confined."""
    try:
        answer = subprocess.run(
            [os.path.expanduser(python), interpreter_facts.__file__],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=SECONDS_TO_ANSWER,
        )
        facts: dict[str, list[str]] = json.loads(answer.stdout.rpartition(b"\n")[2])
    except OSError as error:
        raise MissingToolchain(
            f"The Python interpreter {python} cannot be started: {error.strerror}."
        ) from None
    except (ValueError, subprocess.TimeoutExpired):
        example = os.path.join(".venv", "Scripts\\python.exe" if sys.platform == "win32" else "bin/python")
        raise MissingToolchain(
            f"{python} is not Python 3.10 or later. Name one, such as {example}."
        ) from None
    return facts


def toolchain_version(toolchain: Toolchain) -> str:
    """The first line that its first program prints about itself."""
    for executable in toolchain.executables.values():
        try:
            answer = subprocess.run(
                [executable, "--version"],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=SECONDS_TO_ANSWER,
            )
        except (OSError, subprocess.TimeoutExpired):
            continue
        if answer.returncode == 0:
            return (
                (answer.stdout or answer.stderr).decode(errors="replace").strip().partition("\n")[0].strip()
            )
    return "unknown version"
