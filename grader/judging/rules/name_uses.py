"""Lists the built-in names, attributes and modules that a program uses, leaving out those it made itself."""

import ast
from collections.abc import Collection, Iterator, Sequence

from grader.judging.rules.scopes import DEFINITIONS, FUNCTIONS, Scope, ScopedFile

LONGEST_PATH = 8


class NameUses:
    def __init__(self, files: Sequence[ScopedFile], own_modules: Collection[str]) -> None:
        self.own_modules = own_modules
        nodes = [(node, scope) for file in files for node, scope in file.scopes.items()]
        self.own_classes = {node.name for node, _ in nodes if isinstance(node, ast.ClassDef)}
        self.own_fields = {
            node.attr
            for node, _ in nodes
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        }
        self.own_methods = {
            name
            for scope in {scope for _, scope in nodes}
            if isinstance(scope.node, ast.ClassDef)
            for name in scope.bindings
        }

    def in_file(self, file: ScopedFile) -> Iterator[tuple[str, int]]:
        """Each use as a dotted path with aliases resolved, such as `math.sqrt`, and its line."""
        starred = [
            _imported_path(file, alias).removesuffix("*") for alias in file.scope.bindings.get("*", ())
        ]
        for node, scope in file.scopes.items():
            if isinstance(node, ast.alias):
                paths = [_imported_path(file, node)]
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                paths = (
                    [] if _is_own_name(file, node, scope) else [prefix + node.id for prefix in ("", *starred)]
                )
            elif isinstance(node, ast.Attribute) and not self._is_own_attribute(file, node, scope):
                paths = [_attribute_path(file, node, scope)]
            elif isinstance(node, ast.Call):
                paths = _named_by_string(node)
            else:
                continue
            is_imported = not isinstance(node, ast.Name)
            for path in paths:
                if not (is_imported and path.partition(".")[0] in self.own_modules):
                    yield (
                        path,
                        node.end_lineno or node.lineno if isinstance(node, ast.Attribute) else node.lineno,
                    )

    def _is_own_attribute(self, file: ScopedFile, node: ast.Attribute, scope: Scope) -> bool:
        if node.attr not in self.own_fields and node.attr not in self.own_methods:
            return False
        if _imported_root(file, node, scope):
            return False
        return not file.is_called(node) or self._is_own_object(file, node.value, scope)

    def _is_own_object(self, file: ScopedFile, node: ast.expr, scope: Scope) -> bool:
        """Whether it is plainly one of the student's classes, or an instance of one."""
        if isinstance(node, ast.Call):
            node = node.func
        if not isinstance(node, ast.Name):
            return False
        makers = [getattr(file.parents[binding], "value", None) for binding in scope.bindings_of(node.id)]
        is_instance = bool(makers) and all(
            isinstance(maker, ast.Call) and getattr(maker.func, "id", "") in self.own_classes
            for maker in makers
        )
        return is_instance or node.id in self.own_classes or is_self(node, scope)


def is_self(node: ast.expr, scope: Scope) -> bool:
    """Whether it is the first parameter of a method."""
    owner = scope.owner_of(node.id) if isinstance(node, ast.Name) else None
    if not (owner and owner.parent and isinstance(owner.node, FUNCTIONS)):
        return False
    first = [parameter.arg for parameter in (*owner.node.args.posonlyargs, *owner.node.args.args)][:1]
    is_static = any(getattr(decorator, "id", "") == "staticmethod" for decorator in owner.node.decorator_list)
    return (
        isinstance(owner.parent.node, ast.ClassDef) and not is_static and first == [getattr(node, "id", "")]
    )


def _is_own_name(file: ScopedFile, node: ast.Name, scope: Scope) -> bool:
    owner = scope.owner_of(node.id)
    if owner is None:
        return False
    if not isinstance(owner.node, ast.Module | ast.ClassDef):
        return True
    # Outside a function, the name means the built-in until it is assigned: `max = max(numbers)`.
    bindings = owner.bindings[node.id]
    if any(isinstance(getattr(binding, "ctx", None), ast.Del) for binding in bindings):
        return not file.is_called(node)
    first = bindings[0] if isinstance(bindings[0], DEFINITIONS) else file.parents[bindings[0]]
    is_later = any(isinstance(around.node, (*FUNCTIONS, ast.Lambda)) for around in scope.outwards())
    is_later = is_later or (node.lineno, node.col_offset) >= _end_of(
        bindings[0] if _is_loop(first) else first
    )
    if file.is_called(node):
        makes_function = isinstance(first, (*DEFINITIONS, ast.Import, ast.ImportFrom))
        value = getattr(first, "value", None)
        return is_later and (makes_function or isinstance(value, ast.Lambda | ast.Name | ast.Attribute))
    return is_later or not isinstance(file.parents[node], ast.Assign | ast.keyword)


def _is_loop(node: ast.AST) -> bool:
    return isinstance(node, ast.For | ast.withitem)


def _end_of(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "end_lineno", 0), getattr(node, "end_col_offset", 0)


def _imported_path(file: ScopedFile, alias: ast.AST) -> str:
    module, name = getattr(file.parents[alias], "module", None), getattr(alias, "name", "")
    return f"{module}.{name}" if module else name


def _imported_root(file: ScopedFile, node: ast.expr, scope: Scope) -> list[str]:
    """The path of an expression like `m.sqrt` that starts from an import; otherwise empty."""
    parts: list[str] = []
    while isinstance(node, ast.Attribute) and len(parts) < LONGEST_PATH:
        parts.insert(0, node.attr)
        node = node.value
    if isinstance(node, ast.Name):
        for binding in scope.bindings_of(node.id):
            if isinstance(binding, ast.alias):
                is_plain = isinstance(file.parents[binding], ast.Import) and not binding.asname
                return [node.id if is_plain else _imported_path(file, binding), *parts]
    return []


def _attribute_path(file: ScopedFile, node: ast.Attribute, scope: Scope) -> str:
    # The leading dot keeps an attribute from passing for a module of the student's.
    parts = _imported_root(file, node, scope)
    # `sys.float_info.max` is where a search without `max()` starts.
    is_constant = len(parts) > 1 and parts[-2].endswith("float_info")
    return ".".join(parts[:-1] if is_constant else parts) or f".{node.attr}"


def _named_by_string(call: ast.Call) -> list[str]:
    """`__import__("heapq")` is an import, and `getattr(items, "sort")` an attribute."""
    function = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
    index = {"__import__": 0, "import_module": 0, "getattr": 1}.get(function, len(call.args))
    arguments = call.args[index : index + 1]
    return [
        item.value for item in arguments if isinstance(item, ast.Constant) and isinstance(item.value, str)
    ]
