"""What is settled before a program runs: its encoding, its language and the exercise's rules."""

from dataclasses import replace
from typing import NamedTuple

from grader.base import Message, say, snippet
from grader.judging import Finding, check_rules, failed_case, score_exercise
from grader.kinds.table import allowed_languages
from grader.model import BUILT_IN_LANGUAGES, PYTHON, Exercise, ExerciseResult, Program, Status, Verdict


class Admission(NamedTuple):
    program: Program
    notes: tuple[Message, ...]
    result: ExerciseResult | None
    """Set when the program is not to be run. It holds the notes."""


def admit(exercise: Exercise, program: Program) -> Admission:
    program, notes, finding = _by_encoding(program, exercise.strict)
    if not exercise.cases:
        return Admission(program, notes, score_exercise(exercise, (), notes, program))
    finding = _wrong_language(exercise, program) or finding
    if finding is None and program.language.id != PYTHON.id and (note := _needs_python(exercise)):
        review = ExerciseResult(
            exercise.id, Status.NEEDS_REVIEW, None, exercise.case_points, (), (*notes, note), program
        )
        return Admission(program, notes, review)
    if finding is None and (exercise.forbid or exercise.require):
        finding = check_rules(exercise, program)
    if finding is None:
        return Admission(program, notes, None)
    cases = [failed_case(case, finding) for case in exercise.cases]
    return Admission(program, notes, score_exercise(exercise, cases, notes, program))


def _needs_python(exercise: Exercise) -> Message | None:
    if exercise.forbid or exercise.require:
        return say("The exercise's rules can be checked only in Python; the teacher must judge this program.")
    if any(case.draws for case in exercise.cases):
        return say("Pictures can be read only from Python; the teacher must judge this program.")
    if any(case.chance for case in exercise.cases):
        return say("Random values can be fixed only in Python; the teacher must judge this program.")
    return None


def _wrong_language(exercise: Exercise, program: Program) -> Finding | None:
    allowed = allowed_languages(exercise)
    if not allowed or program.language.id in allowed:
        return None
    names = {language.id: language.name for language in BUILT_IN_LANGUAGES}
    message = say(
        "This exercise does not accept {language}. It accepts: {allowed}.",
        language=program.language.name,
        allowed=", ".join(names.get(language, language) for language in allowed),
    )
    return Finding(Verdict.RULE_VIOLATION, message, signature="language")


def _by_encoding(program: Program, strict: bool) -> tuple[Program, tuple[Message, ...], Finding | None]:
    if not strict:
        notes = tuple(
            say(
                "The file {file} was read as {encoding}. Save it as UTF-8, without a coding line.",
                file=snippet(name),
                encoding=file.encoding,
            )
            for name, file in program.misencoded.items()
        )
        return program, notes, None
    if program.language.id == PYTHON.id and program.entry in program.misencoded:
        message = say(
            "Python cannot read the encoding of {file}. Save the file as UTF-8.", file=snippet(program.entry)
        )
        return program, (), Finding(Verdict.COMPILE_ERROR, message, signature="encoding")
    # Any other file is as it was saved, for the compiler or for `import` to judge.
    as_saved = {name: file.as_saved for name, file in program.misencoded.items()}
    return replace(program, files={**program.files, **as_saved}), (), None
