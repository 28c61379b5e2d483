"""Reads `packages`: what Python programs may import beyond the standard library."""

import re
import sys

from packaging.requirements import InvalidRequirement, Requirement

from grader.base import quoted
from grader.base.yaml.nodes import Node
from grader.model import DISTRIBUTIONS, requirement_name


def read_packages(node: Node, inherited: tuple[str, ...]) -> tuple[str, ...]:
    """An exercise adds to the course's list, and its own version of a package wins."""
    packages: dict[str, str] = {}
    # YAML splits `[pandas>=2,<3]` at the comma.
    for text in (*inherited, *re.split(r",(?!\s*[<>=!~])(?![^\[]*\])", ",".join(node.words()))):
        if text and (requirement := _read_requirement(text, node)):
            packages[requirement_name(requirement.name)] = str(requirement)
    return tuple(packages.values())


def _read_requirement(text: str, node: Node) -> Requirement | None:
    try:
        requirement = Requirement(text)
    except InvalidRequirement:
        requirement = None
    if not requirement or not re.fullmatch(r"[\w.,<>=!~*+\[\]-]+", str(requirement)):
        node.fail(f"{node.label} takes names as in `[numpy, pandas>=2]`, but it holds {quoted(text)}.")
        return None
    module = requirement.name.partition(".")[0]
    if module in sys.stdlib_module_names:
        node.warn(f"{quoted(text)} comes with Python, so {node.label} need not name it.")
        return None
    if module in DISTRIBUTIONS and DISTRIBUTIONS[module].lower() != requirement.name.lower():
        node.fail(f"{node.label} takes the name that pip installs: {DISTRIBUTIONS[module]}, not {text}.")
    return requirement
