"""Tells which of a course's packages a Python lacks, and the command that installs them there."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from packaging.requirements import Requirement
from packaging.version import InvalidVersion

from grader.base import Message, say, verbatim
from grader.model import PYTHON, requirement_name
from grader.running.languages.distributions import installed, modules_of
from grader.running.languages.toolchain import Toolchain


class PackageState(NamedTuple):
    requirement: str
    version: str
    """Of what is installed; empty if nothing is."""
    is_met: bool
    modules: frozenset[str] = frozenset()


def package_state(requirement: str, toolchain: Toolchain) -> PackageState:
    found = installed(requirement, toolchain.package_folders)
    if not found or not found.version:
        return PackageState(requirement, "", False)
    wanted = Requirement(requirement).specifier
    try:
        is_met = not wanted or wanted.contains(found.version, prereleases=True)
    except InvalidVersion:
        is_met = False
    return PackageState(requirement, found.version, is_met, modules_of(found))


def lack_of_packages(requirements: Sequence[str], toolchain: Toolchain) -> Message | None:
    unmet = [state for each in requirements if not (state := package_state(each, toolchain)).is_met]
    if not unmet:
        return None
    names = {requirement_name(state.requirement) for state in unmet}
    found = [
        say("It has {name} {version}.", name=requirement_name(state.requirement), version=state.version)
        for state in unmet
        if state.version
    ]
    cause = say(
        "Programs here need packages that {python} lacks: {packages}.",
        python=toolchain.executables[PYTHON.run[0]],
        packages=", ".join(state.requirement for state in unmet),
    )
    cure = how_to_install(
        [each for each in requirements if requirement_name(each) in names], requirements, toolchain
    )
    return reduce(lambda text, line: Message("{a}\n{b}", (("a", text), ("b", line))), [*found, cure], cause)


def how_to_install(lacking: Sequence[str], requirements: Sequence[str], toolchain: Toolchain) -> Message:
    python = toolchain.executables[PYTHON.run[0]]
    if toolchain.is_managed:
        own = os.path.join(".venv", "Scripts\\python.exe" if sys.platform == "win32" else "bin/python")
        return say(
            "This Python takes no packages from pip. Make one that does, and then add {option}:{commands}",
            option=f"--python {own}",
            commands=_lines([python, "-m", "venv", ".venv"], [own, "-m", "pip", "install", *requirements]),
        )
    commands = [[python, "-m", "pip", "install", *lacking]]
    if not installed("pip", toolchain.package_folders):
        with_uv = [["uv", "pip", "install", "--python", python, *lacking]]
        commands = with_uv if shutil.which("uv") else [[python, "-m", "ensurepip"], *commands]
    return say("To install them, run:{commands}", commands=_lines(*commands))


def _lines(*commands: list[str]) -> Message:
    return verbatim("".join("\n    " + " ".join(map(_word, command)) for command in commands))


def _word(text: str) -> str:
    if sys.platform != "win32":
        return shlex.quote(text)
    return f'"{text}"' if re.search(r"[^\w.:\\-]", text) else text
