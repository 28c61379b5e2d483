"""What `setup` defines is the student's to use. What it imports is not, or a forgotten import would pass."""

from __future__ import annotations

import _ast
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

    Imports = tuple[tuple[tuple[str, CodeType], ...], frozenset[str]]
    """Each import statement with its package, and the names that `setup` also assigns."""


class Overlay(dict):  # type: ignore[type-arg]
    """Global names that lie over the student's, which stay in sight as they change."""

    def __init__(self, below: dict[str, Any], names: dict[str, Any]) -> None:
        super().__init__(names)
        self.below = below

    def __missing__(self, name: str) -> Any:
        return self.below[name]


def imports_of(setup: str) -> Imports:
    words = set("".join(letter if letter.isalnum() else " " for letter in setup).split())
    # These would bypass an overlay, so such a setup shares all its names with the student.
    if "import" not in words or words & {"global", "globals", "eval", "exec"}:
        return (), frozenset()
    tree: Any = compile(setup, "<setup>", "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
    statements, assigned = [], set()
    for node in tree.body:
        if isinstance(node, _ast.Assign):
            assigned |= {getattr(target, "id", "") for target in node.targets}
        elif isinstance(node, (_ast.Import, _ast.ImportFrom)):
            package = (getattr(node, "module", None) or node.names[0].name).partition(".")[0]
            code = compile(_ast.Module([node], []), "<setup>", "exec", dont_inherit=True)
            statements.append((package, code))
    return tuple(statements), frozenset(assigned)


def run_setup(
    setup: CodeType, imports: Imports, namespace: dict[str, Any], program: CodeType
) -> dict[str, Any]:
    """Returns the imported names that it kept from the student's `namespace`."""
    statements, assigned = imports
    if not statements:
        exec(setup, namespace)
        return {}
    own = Overlay(namespace, namespace)
    exec(setup, own)
    imported: dict[str, Any] = {}
    for package, statement in statements:
        # A module beside the program is the teacher's way to hand out helpers.
        if not (os.path.exists(package + ".py") or os.path.exists(os.path.join(package, "__init__.py"))):
            exec(statement, {}, imported)
    suspects = names_in(program) - assigned
    withheld = {
        name: value for name, value in imported.items() if name in suspects and own.get(name) is value
    }
    for name in list(own):
        if name not in withheld:
            namespace[name] = own[name] if name.startswith("__") else own.pop(name)
    return withheld


def names_in(code: CodeType) -> set[str]:
    nested = [names_in(constant) for constant in code.co_consts if isinstance(constant, type(code))]
    return set(code.co_names).union(*nested)
