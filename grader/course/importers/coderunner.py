"""Moodle XML exports of CodeRunner questions."""

import base64
import re
from dataclasses import replace
from fractions import Fraction
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from grader.base import parse_quietly
from grader.course.importers.source import Conversion, ImportSource, NotImportable, as_group, exercise_id
from grader.course.importers.statements import from_html
from grader.course.reading.cases import as_input, is_portable_path
from grader.kinds.function.case import FunctionCase
from grader.model import (
    PYTHON,
    Case,
    Comparison,
    Exercise,
    Language,
    Limits,
    Program,
    Whitespace,
    one_file_program,
)

_LANGUAGES = {
    "python3": "python",
    "python3_w_input": "python",
    "c_program": "c",
    "cpp_program": "cpp",
    "java_program": "java",
    "nodejs": "javascript",
    "multilanguage": "",
}
_COMPARISONS = {
    "": Comparison(Whitespace.TRAILING),
    "EqualityGrader": Comparison(Whitespace.TRAILING),
    "NearEqualityGrader": Comparison(Whitespace.NORMALIZE, ignore_case=True),
}


def find(source: ImportSource) -> list[str]:
    paths = (path for path in source.paths if path.lower().endswith(".xml"))
    return [path for path in paths if "<quiz" in source.text(path)[:2000]]


def convert(source: ImportSource, path: str) -> list[Conversion]:
    text = source.text(path)
    if "<!ENTITY" in text:
        raise NotImportable("it defines XML entities, which Moodle never does")
    try:
        quiz = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise NotImportable(f"it is not valid XML: {error}") from error
    conversions = []
    category = ""
    for question in quiz.iterfind("question"):
        if question.get("type") == "category":
            category = _text(question, "category").rpartition("/")[2].strip()
            continue
        name = _text(question, "name").strip()
        conversion = Conversion(
            f"{path}, {name}", Exercise(exercise_id(name), (), title=name, chapter=category)
        )
        try:
            _fill(conversion, question, source)
        except (NotImportable, ValueError, ArithmeticError) as error:
            conversion.refusal = str(error)
        conversions.append(conversion)
    return conversions


def _text(parent: Element, tag: str) -> str:
    """Some fields wrap their text in `<text>`, and some do not."""
    return parent.findtext(f"{tag}/text", parent.findtext(tag, "")).replace("\r\n", "\n")


def _kind(question: Element) -> str:
    """A file written by hand or by a script may leave it out."""
    return _text(question, "coderunnertype").strip() or "python3"


def _fill(conversion: Conversion, question: Element, source: ImportSource) -> None:
    _refuse_what_cannot_run(question)
    wanted = _LANGUAGES[_kind(question)]
    language = next((known for known in source.course.languages if known.id == wanted), None)
    time, memory = (int(_text(question, tag).strip() or 0) for tag in ("cputimelimitsecs", "memlimitmb"))
    limits = Limits(time or Limits.time, memory or Limits.memory)
    cases = _cases(question, limits, wanted == PYTHON.id, conversion.notes)
    answer = _text(question, "answer")
    if wanted == PYTHON.id:
        cases = _without_prompts(cases, _kind(question), answer, conversion.notes)
    if _text(question, "allornothing").strip() == "1":
        cases = as_group(cases, "all", sum((case.points for case in cases), Fraction(0)))
    statement = _text(question, "questiontext")
    is_html = question.find("questiontext[@format='html']") is not None
    conversion.exercise = exercise = replace(
        conversion.exercise,
        cases=tuple(cases),
        statement=from_html(statement) if is_html else statement,
        tags=tuple(tag.text or "" for tag in question.iterfind("tags/tag/text")),
        compare=_COMPARISONS[_text(question, "grader").strip()],
        limits=limits,
        languages=(wanted,) if wanted else (),
        starter=_program(conversion.exercise.id, language, _text(question, "answerpreload")),
    )
    if solution := _program(exercise.id, language, answer):
        conversion.solutions = {"the question's answer": solution}
    elif answer.strip():
        conversion.notes.append("Solution left out: the question does not say which language it is in.")
    if "<img" in statement:
        conversion.notes.append("The statement's pictures are not carried over.")
    if re.search("[1-9]", _text(question, "penaltyregime")):
        conversion.notes.append("Penalties for repeated attempts are not carried over.")


def _refuse_what_cannot_run(question: Element) -> None:
    kind, grader = _kind(question), _text(question, "grader").strip()
    if question.get("type") != "coderunner":
        raise NotImportable(f"it is a {question.get('type')} question, not a CodeRunner one")
    if _text(question, "prototypetype").strip() not in ("", "0"):
        raise NotImportable("it is a prototype, not an exercise")
    if kind not in _LANGUAGES:
        raise NotImportable(f"questions of type {kind} are not supported")
    if _text(question, "template").strip():
        raise NotImportable("it runs the answer inside a template of its own")
    if _text(question, "twigall").strip() == "1":
        raise NotImportable("its text and tests are made by a Twig template")
    if grader not in _COMPARISONS:
        raise NotImportable(f"it is marked by {grader}")


def _cases(question: Element, limits: Limits, is_python: bool, notes: list[str]) -> list[Case]:
    files = {
        file.get("name", ""): base64.b64decode(file.text or "")
        for file in question.iterfind("testcases/file")
    }
    if not all(map(is_portable_path, files)):
        raise NotImportable("one of its support files has a name that not every system allows")
    cases = []
    for number, test in enumerate(question.iterfind("testcases/testcase"), 1):
        code, expected = _text(test, "testcode").rstrip(), _text(test, "expected").rstrip()
        if test.get("testtype") == "1":
            notes.append(f"Test {number} is only a precheck, and is left out.")
            continue
        case = Case(
            f"case-{number}",
            as_input(_text(test, "stdin")),
            expected and expected + "\n",
            points=Fraction(str(float(test.get("mark") or 1))),
            hidden=_text(test, "display").strip() not in ("", "SHOW") and test.get("useasexample") != "1",
            limits=limits,
            files=files,
        )
        if all(re.match(r"\s*(#|//|$)", line) for line in code.split("\n")):
            cases.append(case)
        elif is_python and _is_python(code):
            cases.append(FunctionCase(**vars(case), call=code + "\n" if "\n" in code else code))
        else:
            notes.append(f"Test {number} is left out: test code is supported only in Python.")
    return cases


def _is_python(code: str) -> bool:
    try:
        parse_quietly(code)
    except (SyntaxError, ValueError):
        return False
    return True


def _without_prompts(cases: list[Case], kind: str, answer: str, notes: list[str]) -> list[Case]:
    """CodeRunner counts the prompt of `input(...)` as output, and `python3_w_input` adds the line read."""
    shows_input = kind == "python3_w_input" or re.search(r"\binput\s*\(\s*[^\s)]", answer)
    if not (shows_input and any(case.input for case in cases)):
        return cases
    notes.append("Prompts and typed lines are not output here, so the solution answers the tests with input.")
    return [case.unanswered() if case.input else case for case in cases]


def _program(name: str, language: Language | None, text: str) -> Program | None:
    if language is None or not text.strip():
        return None
    return one_file_program(name + language.extensions[0], text.rstrip() + "\n", language)
