"""What is settled before a program runs: its encoding, its language and the exercise's rules."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from grader.judging.finding import Finding
from grader.judging.scoring import score_exercise
from grader.judging.verdicts import failed_case
from grader.model.exercise import Exercise
from grader.model.language import BUILT_IN_LANGUAGES, PYTHON
from grader.model.message import Message, say
from grader.model.program import Program
from grader.model.results import ExerciseResult, Status, Verdict

HEADERS = (".h", ".hpp", ".hh")


class Admission(NamedTuple):
    program: Program
    """With its sources in UTF-8."""
    notes: tuple[Message, ...]
    result: ExerciseResult | None
    """Set when the program is not to be run. It holds the notes."""


def admit(exercise: Exercise, program: Program, legacy_encoding: str) -> Admission:
    program, notes, finding = _in_utf8(program, legacy_encoding, exercise.strict)
    finding = _wrong_language(exercise, program) or finding
    if finding is None and (exercise.forbid or exercise.require):
        if program.language.id != PYTHON.id:
            note = say(
                "The exercise's rules can be checked only in Python; the teacher must judge this program."
            )
            review = ExerciseResult(
                exercise.id, Status.NEEDS_REVIEW, None, exercise.max_score, (), (*notes, note), program
            )
            return Admission(program, notes, review)
        from grader.judging.rules import check_rules

        finding = check_rules(exercise, program)
    if finding is None:
        return Admission(program, notes, None)
    cases = [failed_case(case, finding) for case in exercise.cases]
    return Admission(program, notes, score_exercise(exercise, cases, notes, program))


def _wrong_language(exercise: Exercise, program: Program) -> Finding | None:
    has_calls = any(case.call is not None for case in exercise.cases)
    allowed = (PYTHON.id,) if has_calls else exercise.languages
    if not allowed or program.language.id in allowed:
        return None
    names = {language.id: language.name for language in BUILT_IN_LANGUAGES}
    message = say(
        "This exercise does not accept {language}. It accepts: {allowed}.",
        language=program.language.name,
        allowed=", ".join(names.get(language, language) for language in allowed),
    )
    return Finding(Verdict.RULE_VIOLATION, message, signature="language")


def _in_utf8(
    program: Program, legacy_encoding: str, strict: bool
) -> tuple[Program, tuple[Message, ...], Finding | None]:
    is_python = program.language.id == PYTHON.id
    changed, notes, refusal = {}, [], None
    for name, data in program.files.items():
        is_source = name == program.entry or name.lower().endswith(program.language.extensions + HEADERS)
        if not is_source or (data.isascii() and b"coding" not in data):
            continue
        from grader.judging.source_encoding import to_utf8
        from grader.judging.visible_text import snippet

        converted, encoding = to_utf8(data, legacy_encoding, is_python)
        if encoding and strict:
            # Any other file stays as it is, for the compiler or for `import` to judge.
            if is_python and name == program.entry:
                message = say(
                    "Python cannot read the encoding of {file}. Save the file as UTF-8.", file=snippet(name)
                )
                refusal = Finding(Verdict.COMPILE_ERROR, message, signature="encoding")
            continue
        changed[name] = converted
        if encoding:
            notes.append(
                say(
                    "The file {file} was read as {encoding}. Save it as UTF-8, without a coding line.",
                    file=snippet(name),
                    encoding=encoding,
                )
            )
    return replace(program, files={**program.files, **changed}) if changed else program, tuple(notes), refusal
