"""Tells a mistake from Python that is newer than the interpreter that ran it."""

import ast
import re
import warnings

from grader.base import parse_quietly
from grader.base.notebook_scripts import script_cells
from grader.model import Program

LARGEST_LOWERED = 256 * 1024
# What 3.11 to 3.14 added, of what a course may use. An interpreter that has one never complains of it.
NEWER_NAMES = {
    "asyncio": "TaskGroup timeout Runner Barrier",
    "calendar": "Month Day",
    "contextlib": "chdir",
    "copy": "replace",
    "date": "strptime",
    "datetime": "UTC",
    "datetime.date": "strptime",
    "enum": "StrEnum ReprEnum verify member nonmember",
    "float": "from_number",
    "Fraction": "is_integer from_number",
    "functools": "Placeholder",
    "heapq": "heapify_max heappush_max heappop_max heapreplace_max heappushpop_max",
    "int": "is_integer",
    "itertools": "batched",
    "math": "cbrt exp2 sumprod fma",
    "operator": "call is_none is_not_none",
    "PosixPath": "walk copy copy_into move move_into full_match",
    "WindowsPath": "walk copy copy_into move move_into full_match",
    "random": "binomialvariate",
    "statistics": "kde kde_random",
    "typing": "Self Never LiteralString Required NotRequired Unpack TypeVarTuple assert_never assert_type "
    "reveal_type override ReadOnly TypeIs",
    "warnings": "deprecated",
}
_ABSENT_NAME = (
    r"ImportError: cannot import name '(?P<imported>\w+)' from '(?P<module>[\w.]+)'"
    r"|AttributeError: (?:module |type object )?'(?P<owner>[\w.]+)'(?: object)? "
    r"has no attribute '(?P<name>\w+)'"
)
_OTHER_SIGNS = (
    r"NameError: name '(?:Base)?ExceptionGroup'|TypeError: unsupported format string passed to Fraction\."
)
_PARAMETERS = r"\[(?:[^][\n]|\[[^][\n]*\]){1,300}\]"
_OLDER_SPELLINGS = (
    (r"\bexcept[ \t]*\*", "except "),
    (r"\bexcept[ \t]+([\w.]+(?:[ \t]*,[ \t]*[\w.]+)+)[ \t]*:", r"except (\1):"),
    (rf"(?m)^([ \t]*)type[ \t]+(\w+)[ \t]*(?:{_PARAMETERS}[ \t]*)?=", r"\1\2 ="),
    (rf"\b((?:def|class)[ \t]+\w+)[ \t]*{_PARAMETERS}", r"\1"),
)
_TOKEN = re.compile(r"""#[^\n]*|(\b[A-Za-z]{1,2})?(\"\"\"|\'\'\'|"|')|[][(){}:]""")
_PLAIN_END = {quote: re.compile(rf"(?s)(?:\\.|[^\\])*?{quote}") for quote in ('"""', "'''", '"', "'")}


def needs_newer_python(error: str, program: Program) -> bool:
    """`error` is a traceback, which ends in the student's file and the exception."""
    places = re.findall(r'(?m)^  File "(.+)", (?:cell (\d+)[^,\n]*, )?line (\d+)', error)
    if not places:
        return False
    name, cell, line = places[-1]
    if (data := program.files.get(name.replace("\\", "/").replace(".ipynb", ".py"))) is None:
        return False
    if cell:
        data = "".join(each.code for each in script_cells(data) if str(each.number) == cell).encode()
    if found := re.search(_ABSENT_NAME, error):
        return (found["imported"] or found["name"]) in NEWER_NAMES.get(
            found["module"] or found["owner"], ""
        ).split()
    if len(data) > LARGEST_LOWERED:
        return False
    source = data.decode(errors="replace").replace("\r\n", "\n")
    if re.search(r"(?m)^SyntaxError", error):
        return _compiles_in_older_spelling(source)
    if found := re.search(r"NameError: name '(\w+)' is not defined", error):
        return _is_in_annotation(source, found[1], int(line)) or bool(re.search(_OTHER_SIGNS, error))
    return bool(re.search(_OTHER_SIGNS, error))


def has_newer_cell(script: bytes) -> bool:
    """Rules cannot read it, yet the Python that runs the notebook might."""
    for cell in script_cells(script):
        try:
            parse_quietly(cell.code, is_cell=True)
        except SyntaxError:
            if len(cell.code) <= LARGEST_LOWERED and _compiles_in_older_spelling(cell.code):
                return True
    return False


def _is_in_annotation(source: str, name: str, line: int) -> bool:
    """From 3.14 on, a type hint is not evaluated, so it may name what is defined later, or never."""
    try:
        nodes = list(ast.walk(parse_quietly(source)))
    except SyntaxError:
        return False
    hints = (getattr(node, "annotation", None) or getattr(node, "returns", None) for node in nodes)
    names = (part for hint in hints if hint for part in ast.walk(hint) if isinstance(part, ast.Name))
    return any(part.id == name and part.lineno == line for part in names)


def _compiles_in_older_spelling(source: str) -> bool:
    """So a program with a real mistake beside its new syntax is still just wrong."""
    try:
        lowered, _ = _without_fields(source, 0)
        for newer, older in _OLDER_SPELLINGS:
            lowered = re.sub(newer, older, lowered)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(lowered, "<text>", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def _without_fields(source: str, at: int, in_field: bool = False) -> tuple[str, int]:
    """Code with every f-string emptied, up to the end of the source or of the field that it is in."""
    pieces: list[str] = []
    depth = 0
    while token := _TOKEN.search(source, at):
        if in_field and not depth and token[0] in "}:":
            return "".join([*pieces, source[at : token.start()]]), token.start()
        depth += (token[0] in "[({") - (token[0] in "])}")
        if (token[1] or "").lower().strip("r") in ("f", "t"):
            pieces += [source[at : token.start()], '""']
            at = _end_of_formatted(source, token.end(), token[2])
            continue
        plain = _PLAIN_END[token[2]].match(source, token.end()) if token[2] else token
        if plain is None:
            raise SyntaxError
        pieces.append(source[at : plain.end()])
        at = plain.end()
    if in_field:
        raise SyntaxError
    return "".join([*pieces, source[at:]]), len(source)


def _end_of_formatted(source: str, at: int, closer: str) -> int:
    """As in 3.12, where a field may hold any expression. `closer` is a quote, or `}` for a format."""
    while not source.startswith(closer, at):
        if at >= len(source) or (source[at] == "\n" and len(closer) == 1):
            raise SyntaxError
        if source[at : at + 2] in ("{{", "}}") or (
            source[at] == "\\" and source[at + 1 : at + 2] not in "{}"
        ):
            at += 2
        elif source[at] == "{":
            expression, at = _without_fields(source, at + 1, in_field=True)
            parse_quietly("(" + re.sub(r"=?\s*(![rsa])?\s*$", "", expression, count=1) + "\n,)")
            at = _end_of_formatted(source, at, "}")
        elif source[at] == "}":
            raise SyntaxError
        else:
            at += 1
    return at + len(closer)
