"""Tells the exception that a case asks for from one of the same class that a broken program gives anyway."""

import ast
import re

from grader.base import Message, parse_quietly, say, snippet
from grader.judging import PythonError
from grader.kinds.function.case import FunctionCase

WRONG_ARGUMENTS = (
    r"[\w.<>]+\(\) (missing \d+ required|takes (from )?\d+ (to \d+ )?positional|takes no arguments"
    r"|takes exactly one argument \(the|got (an unexpected keyword|multiple values|some positional))"
)


def is_of_expected_class(case: FunctionCase, error: PythonError) -> bool:
    return error.phase == "call" and (case.raises or "").rpartition(".")[2] in error.bases


def accident(case: FunctionCase, error: PythonError, call_line: int) -> Message | None:
    """Why an exception of the expected class does not count, if it does not."""
    if case.raises_anywhere:
        return None
    if 0 < call_line < _first_line_that_may_raise(case.call):
        return say(
            "The call raised {error} too early, in: {code}", error=error.type, code=line_of(case, call_line)
        )
    if error.type == "TypeError" and re.match(WRONG_ARGUMENTS, error.message):
        return say("This TypeError does not count: a function's parameters do not fit its arguments.")
    if error.line is None and _lacks_what_is_used(case, error):
        return say(
            "This {error} does not count: the program lacks something that the call uses.", error=error.type
        )
    return None


def line_of(case: FunctionCase, line: int) -> str:
    return snippet("".join(case.call.split("\n")[line - 1 : line]).strip(), 200)


def _lacks_what_is_used(case: FunctionCase, error: PythonError) -> bool:
    """An attribute that is only read may be meant to be absent, as a private one is."""
    if absent := error.type == "AttributeError" and re.search(r"has no attribute '(\w+)'", error.message):
        return case.raises != error.type or bool(re.search(rf"\.{absent[1]}\s*[(.\[]", case.call))
    return error.type == "TypeError" and bool(re.search("'NoneType'|is not callable$", error.message))


def _first_line_that_may_raise(call: str) -> int:
    """The last statement's, unless that only looks at what the one before it did."""
    statements = parse_quietly(call).body
    match statements:
        case [*_, ast.Assign([ast.Name()]), ast.Expr(ast.Attribute()) as last]:
            return last.lineno
        case [*_, acting, ast.Expr(ast.Name() | ast.Constant() | ast.Attribute(ast.Name()))]:
            return acting.lineno
    return statements[-1].lineno if statements else 0
