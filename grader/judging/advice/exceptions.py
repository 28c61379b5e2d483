"""Common exceptions in a beginner's words. Each sentence is chosen by the exception's type and text."""

import re

from grader.base import Message, say, snippet
from grader.judging.run_report import PythonError

BAD_INDEX = say("An index is outside the list or text. With n items, the indexes go from 0 to n - 1.")
ZERO_DIVISION = say("The program divides by zero. Check the divisor before dividing.")
DEEP_RECURSION = say("A function calls itself too many times. Check that it reaches the case that stops it.")
NO_MORE_INPUT = say("Compare what the program reads with the input: each input() takes one whole line.")
OFTEN_FORGOTTEN = ("collections", "csv", "functools", "heapq", "itertools", "json", "math", "os", "re", "sys")
TEXT_IN_ARITHMETIC = (
    r"can't multiply sequence by non-int of type 'str'|must be real number, not str$"
    r"|unsupported operand type\(s\) for [-/*][^:]*: 'str' and 'str'"
)
NUMBER_AS_COLLECTION = (
    r"'(int|float)' object is not (subscriptable|iterable)|object of type '(int|float)' has no len"
)


def explain_exception(error: PythonError) -> Message | None:
    if error.end_of_input:
        return NO_MORE_INPUT
    explain = {
        "SyntaxError": _syntax_error,
        "ValueError": _value_error,
        "TypeError": _type_error,
        "NameError": _name_error,
        "AttributeError": _attribute_error,
    }.get(error.type)
    return explain(error.message) if explain else _by_type(error)


def explain_foreign_error(stderr: str) -> Message | None:
    """For the other languages, whose exceptions show only on standard error."""
    if "IndexOutOfBoundsException" in stderr or "std::out_of_range'\n  what():  vector" in stderr:
        return BAD_INDEX
    if "ArithmeticException: / by zero" in stderr:
        return ZERO_DIVISION
    if "java.lang.StackOverflowError" in stderr or "Maximum call stack size exceeded" in stderr:
        return DEEP_RECURSION
    if "java.util.InputMismatchException" in stderr or "java.lang.NumberFormatException" in stderr:
        return say("The program tries to read a number where the input holds something else.")
    if "java.util.NoSuchElementException" in stderr and "java.util.Scanner" in stderr:
        return say(
            "A Scanner has nothing to read: the input has run out, "
            "or a Scanner was closed, which closes System.in too."
        )
    return None


def _by_type(error: PythonError) -> Message | None:
    match error.type:
        case "IndentationError" | "TabError":
            return say("The indentation is wrong. Indent the lines of a block equally, with spaces only.")
        case "IndexError" if "pop from" in error.message:
            return say("The program takes an item from a collection that is empty.")
        case "IndexError" if "out of range" in error.message:
            return BAD_INDEX
        case "KeyError" if error.message and "pop" not in error.message:
            return say("The dictionary or set has no key {key}.", key=snippet(error.message))
        case "ZeroDivisionError":
            return ZERO_DIVISION
        case "RecursionError":
            return DEEP_RECURSION
        case "UnboundLocalError":
            return say(
                "A function reads a variable before giving it a value. "
                "A variable that is assigned inside a function is separate from one outside it."
            )
        case "ModuleNotFoundError" if name := _quoted(error.message):
            return say(
                "There is no module {name} here. Check its spelling; if it is your own, hand it in too.",
                name=name,
            )
        case "FileNotFoundError":
            return say(
                "The program opens a file that is not there. If the task names a file, use that name, "
                "with the same capitals and without a folder. Otherwise read the data with input()."
            )
        case "PermissionError":
            return say(
                "While it is graded, a program may use only the files in its own folder, and no network."
            )
        case "BlockingIOError":
            return say("While it is graded, a program may not start more processes than the exercise allows.")
        case "AssertionError":
            return say("The condition of an assert statement is false.")
    return None


def _syntax_error(text: str) -> Message | None:
    if "Missing parentheses in call to 'print'" in text:
        return say("In Python 3, print needs brackets: print(x).")
    if "expected ':'" in text:
        return say("Python expects a colon here, as at the end of a line with if, else, for, while or def.")
    if "was never closed" in text or "unmatched '" in text or "does not match opening" in text:
        return say("A bracket has no partner. Count the opening and the closing brackets.")
    if "'unicodeescape' codec" in text:
        return say("A backslash in a text starts a special sequence. In a path, write / or two backslashes.")
    if "unterminated" in text:
        return say("A text has an opening quotation mark but no closing one.")
    if "invalid character" in text or "invalid non-printable character" in text:
        return say("The line holds a character that Python does not accept. If it was pasted, type it again.")
    if "'==' " in text and "instead of '='" in text:
        return say("A single = cannot stand here. To compare two values, write ==.")
    return None


def _value_error(text: str) -> Message | None:
    if "values to unpack" in text:
        return say("The number of values differs from the number of variables that should receive them.")
    if text.startswith("math domain error"):
        return say("A mathematical function got a number that it cannot take, such as sqrt(-1) or log(0).")
    found = re.match(
        r"(?:invalid literal for (int)\(\) with base 10|could not convert string to float): (.*)", text
    )
    if not found:
        return None
    quoted, words = snippet(found[2]), found[2][1:-1].split()
    if len(words) > 1 and all(re.fullmatch(r"[+-]?[0-9.]+", word) for word in words):
        return say(
            "The text {text} holds several numbers. Divide it with split() and convert each one.", text=quoted
        )
    if found[1] and re.fullmatch(r"[+-]?[0-9]*\.[0-9]+", "".join(words)):
        return say("int() cannot read {text}, which has a decimal point. Use float().", text=quoted)
    return say("The program tries to turn the text {text} into a number, which it is not.", text=quoted)


def _type_error(text: str) -> Message | None:
    if "'NoneType'" in text:
        return _none_advice()
    mixes = "concatenate" in text or "unsupported operand" in text or "not supported between" in text
    if mixes and re.search(r"\bstr\b", text) and re.search(r"\b(int|float)\b", text):
        return say(
            "Text and a number are mixed. To calculate, convert the text with int() or float(); "
            "to join them, convert the number with str()."
        )
    if re.match(TEXT_IN_ARITHMETIC, text):
        return say("The program calculates with text. input() gives text: convert it with int() or float().")
    if text.startswith("not all arguments converted"):
        return say("On a text, % fills in a format. For a remainder, convert the text with int() first.")
    if re.match(NUMBER_AS_COLLECTION, text):
        return say("A single number is used where a list or a text is needed.")
    if text.startswith("'str' object cannot be interpreted") or re.search("indices must.* not '?str", text):
        return say("Text is used where a whole number is needed. Convert it with int().")
    if text.startswith("'float' object cannot be interpreted") or re.search(
        "indices must.* not '?float", text
    ):
        return say("A whole number is needed here. The result of / is never one: use // or int().")
    if text.startswith("'str' object does not support item assignment"):
        return say("A text cannot be changed in place. Make a list of it, or build a new text.")
    if text.endswith("object is not callable"):
        return say("Something that is not a function is called. Does a variable have a function's name?")
    if "positional argument" in text and ("missing" in text or "given" in text):
        return say("A function is called with a different number of arguments than its definition has.")
    return None


def _name_error(text: str) -> Message | None:
    if not text.startswith("name '"):
        return None
    if _quoted(text) in OFTEN_FORGOTTEN:
        return say("The module {name} is not imported. Add at the top: import {name}", name=_quoted(text))
    return say(
        "The name {name} is not defined at this point. Check its spelling, and that it gets a value first.",
        name=_quoted(text),
    )


def _attribute_error(text: str) -> Message | None:
    found = re.match(r"'(\w+)' object has no attribute '(\w+)'", text)
    if not found:
        return None
    if found[1] == "NoneType":
        return _none_advice()
    return say(
        "A value of type {type} has nothing named {name}.", type=snippet(found[1]), name=snippet(found[2])
    )


def _none_advice() -> Message:
    return say("A value is None. A function without return gives None, and so do sort() and append().")


def _quoted(text: str) -> str:
    return snippet(text.partition("'")[2].partition("'")[0])
