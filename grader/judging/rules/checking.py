"""Holds a Python program against `forbid` and `require`. They are read from its syntax tree; nothing runs."""

import ast
import keyword
import sys
import traceback
from collections.abc import Iterator
from typing import TypeGuard

from grader.base import error_text, parse_quietly, say, snippet
from grader.base.notebook_scripts import cell_at, line_in_cell, shown_place
from grader.judging.advice.diagnoses import python_failure
from grader.judging.advice.newer_python import has_newer_cell
from grader.judging.finding import Finding
from grader.judging.rules.name_uses import NameUses
from grader.judging.rules.recursion import recursive_line
from grader.judging.rules.scopes import COMPREHENSIONS, DEFINITIONS, ScopedFile
from grader.judging.run_report import PythonError
from grader.model import Exercise, Limits, Program, Verdict

RECURSION = "recursion"
CONSTRUCTS: dict[str, tuple[type[ast.AST], ...]] = {
    "for": (ast.For, ast.AsyncFor, *COMPREHENSIONS),
    "while": (ast.While,),
    "loop": (ast.For, ast.AsyncFor, ast.While, *COMPREHENSIONS),
    "comprehension": COMPREHENSIONS,
    "if": (ast.If, ast.IfExp),
    "break": (ast.Break,),
    "continue": (ast.Continue,),
    "def": (ast.FunctionDef, ast.AsyncFunctionDef),
    "lambda": (ast.Lambda,),
    "class": (ast.ClassDef,),
    "return": (ast.Return,),
    "yield": (ast.Yield, ast.YieldFrom),
    "try": (ast.Try, ast.ExceptHandler),
    "except": (ast.ExceptHandler,),
    "raise": (ast.Raise,),
    "assert": (ast.Assert,),
    "with": (ast.With, ast.AsyncWith),
    "import": (ast.Import, ast.ImportFrom),
    "global": (ast.Global,),
    "nonlocal": (ast.Nonlocal,),
    "del": (ast.Delete,),
}
# The tree does not tell the type of `items` in `items.sort()`, so `list.sort` means any `.sort`.
BUILT_IN_TYPES = ("list.", "str.", "dict.", "set.", "tuple.", "int.", "float.", "builtins.")
# A syntax tree takes some hundred times the memory of its source, and it is built in the grader's process.
LARGEST_SOURCE = 256 * 1024


class SourceTooLarge(Exception):
    pass


def rule_problem(rule: str) -> str | None:
    """For the teacher: why no program could ever match this entry of `forbid` or `require`."""
    kind, _, name = rule.rpartition(" ")
    parts = [name] if kind in ("def", "class") else rule.split(".")
    if rule in CONSTRUCTS or all(part.isidentifier() and not keyword.iskeyword(part) for part in parts):
        return None
    return (
        "write a name such as sorted or math.sqrt, a definition such as 'def gcd', "
        f"or one of: {', '.join([RECURSION, *CONSTRUCTS])}"
    )


def check_rules(exercise: Exercise, program: Program) -> Finding | None:
    try:
        files = _reachable_files(program)
    except SyntaxError as error:
        return _syntax_failure(error)
    except SourceTooLarge:
        message = say("The program is too large to check against the rules; the teacher must judge it.")
        return Finding(Verdict.GRADER_ERROR, message)
    if program.is_notebook and has_newer_cell(program.source):
        message = say(
            "The program seems to need a newer {language} than this computer's, so it cannot be judged here.",
            language=program.language.name,
        )
        return Finding(Verdict.GRADER_ERROR, message)
    own_modules = {_module_of(name).partition(".")[0] for name in program.source_names}
    names = NameUses(files, own_modules - sys.stdlib_module_names)
    uses = {file: list(names.in_file(file)) for file in files}
    is_only_loaded = bool(exercise.cases) and all(case.QUESTION != "input" for case in exercise.cases)
    never_run = {file: _guarded_lines(file) if is_only_loaded else set() for file in files}
    for rule in exercise.forbid:
        for file in files:
            lines = set(_lines_with(rule, file, uses[file], required=False)) - never_run[file]
            if line := min(lines, default=None):
                return _forbidden(rule, file, line)
    for rule in exercise.require:
        if not any(any(_lines_with(rule, file, uses[file], required=True)) for file in files):
            return _absent(rule, files)
    return None


def _is_main_guard(node: ast.AST) -> TypeGuard[ast.If]:
    match node:
        case ast.If(
            ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])
            | ast.Compare(ast.Constant("__main__"), [ast.Eq()], [ast.Name("__name__")])
        ):
            return True
    return False


def _guarded_lines(file: ScopedFile) -> set[int]:
    """Where a student tries the functions out, perhaps against the very built-in that is forbidden."""
    bodies = (node.body for node in file.scopes if _is_main_guard(node))
    return {line for body in bodies for line in range(body[0].lineno, (body[-1].end_lineno or 0) + 1)}


def _reachable_files(program: Program) -> list[ScopedFile]:
    """The entry and what it imports. A draft or a test that merely lies beside it breaks no rule."""
    files, names = [], [program.entry]
    room = LARGEST_SOURCE
    for name in names:
        if (room := room - len(program.files[name])) < 0:
            raise SourceTooLarge
        text = program.files[name].decode("utf-8", "replace").replace("\r\n", "\n").replace("\r", "\n")
        files.append(ScopedFile(name, text, parse_quietly(text, name)))
        mentioned = set(_imported_words(files[-1]))
        names += [
            other
            for other in program.source_names
            if other.endswith(".py")
            and other not in names
            and _module_of(other).rpartition(".")[2] in mentioned
        ]
    return files


def _imported_words(file: ScopedFile) -> Iterator[str]:
    for node in file.scopes:
        match node:
            case ast.alias(name) | ast.ImportFrom(str(name)):
                yield from name.split(".")
            case ast.Call(
                ast.Name("__import__" | "import_module") | ast.Attribute(_, "import_module"),
                [ast.Constant(str(name)), *_],
            ):
                yield from name.split(".")


def _module_of(file_name: str) -> str:
    return file_name.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def _lines_with(rule: str, file: ScopedFile, uses: list[tuple[str, int]], *, required: bool) -> Iterator[int]:
    if rule == RECURSION:
        yield from filter(None, [recursive_line(file, certain=not required)])
    elif rule in CONSTRUCTS:
        found = (node for node in file.scopes if isinstance(node, CONSTRUCTS[rule]))
        yield from (getattr(node, "lineno", 1) for node in found if not _is_main_guard(node))
        if rule == "if":
            yield from (
                test.lineno
                for node in file.scopes
                if isinstance(node, ast.comprehension)
                for test in node.ifs
            )
    else:
        if rule == "match":  # A statement, and also a name, as in `re.match`.
            yield from (node.lineno for node in file.scopes if isinstance(node, ast.Match))
        kind, _, name = rule.rpartition(" ")
        if kind or required:
            yield from _definitions(file, name, CONSTRUCTS.get(kind, DEFINITIONS))
        if not kind:
            name = name.partition(".")[2] if name.startswith(BUILT_IN_TYPES) else name
            yield from (line for path, line in uses if f".{name}." in f".{path}.")


def _definitions(file: ScopedFile, name: str, kinds: tuple[type[ast.AST], ...]) -> Iterator[int]:
    for node in file.scopes:
        match node:
            case ast.FunctionDef(found) | ast.AsyncFunctionDef(found) | ast.ClassDef(found):
                if found == name and isinstance(node, kinds):
                    yield node.lineno
            case ast.Assign([ast.Name(found)], ast.Lambda()) if found == name and kinds is DEFINITIONS:
                yield node.lineno


def _forbidden(rule: str, file: ScopedFile, line: int) -> Finding:
    cell = cell_at(file.text, line)
    place = line_in_cell(line - cell.start, cell.number) if cell else line
    if rule == RECURSION:
        message = say("This exercise does not allow recursion, which is used on line {line}.", line=place)
    else:
        message = say(
            "This exercise does not allow {name}, which is used on line {line}.", name=rule, line=place
        )
    source_line = file.text.split("\n")[line - 1].strip().replace("\t", " ")
    shown = f"{shown_place(snippet(file.name), file.text, line)}: {snippet(source_line, 200)}"
    return Finding(Verdict.RULE_VIOLATION, message, error=shown, signature=f"forbid {rule}")


def _absent(rule: str, files: list[ScopedFile]) -> Finding:
    if rule == RECURSION:
        message = say("This exercise requires recursion, but no function calls itself.")
    else:
        message = say("This exercise requires {name}, which the program does not have.", name=rule)
    nodes = [node for file in files for node in file.scopes]
    advice = []
    if rule == "yield" and any(isinstance(node, ast.GeneratorExp) for node in nodes):
        advice.append(say("A generator expression does not count. Write a function that uses yield."))
    if rule == "if" and any(map(_is_main_guard, nodes)):
        advice.append(say('The line if __name__ == "__main__": does not count.'))
    return Finding(Verdict.RULE_VIOLATION, message, tuple(advice), signature=f"require {rule}")


def _syntax_failure(error: SyntaxError) -> Finding:
    shown = error_text("".join(traceback.format_exception_only(error)))
    found = PythonError("compile", type(error).__name__, (), error.msg, shown, error.lineno, False)
    return python_failure(found, Limits())
