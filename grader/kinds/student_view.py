"""The one place that decides what a student may see. Bundle, page and feedback are built from it."""

from dataclasses import replace

from grader.base import UsageError, parse_quietly, verbatim
from grader.kinds.dialogue.interactor import as_published
from grader.kinds.table import kind_of
from grader.model import (
    PYTHON,
    CaseResult,
    Checker,
    Course,
    Exercise,
    ExerciseResult,
    Mistake,
    Reveal,
    Verdict,
)


def course_for_students(course: Course) -> Course:
    """Without the paths of the teacher's computer, and without a word about exercises not asked for."""
    for exercise in course.exercises:
        _refuse_revealing_checker(course, exercise, exercise.checker, "checker")
        _refuse_revealing_checker(course, exercise, exercise.interactor, "interactor")
    return Course(
        root=course.root,
        exercises=tuple(exercise_for_students(as_published(each)) for each in course.exercises),
        exercise_ids=tuple(exercise.id for exercise in course.exercises),
        title=course.title,
        locale=course.locale,
        legacy_encoding=course.legacy_encoding,
        languages=course.languages,
    )


def _refuse_revealing_checker(course: Course, exercise: Exercise, checker: Checker | None, key: str) -> None:
    """A checker comes with the files that it imports, and a reference may be among them."""
    if not checker or not checker.share:
        return
    private = {
        program.source
        for other in course.exercises
        for program in (
            other.reference,
            other.generator and other.generator.program,
            *(mistake.program for mistake in other.mistakes),
        )
        if program
    }
    # Exercises that were not asked for are not loaded, so their references are known only by name.
    not_loaded = {name.lower() for name in course.exercise_ids} - {
        other.id.lower() for other in course.exercises
    }
    for name, content in checker.program.files.items():
        if content in private or name.rpartition(".")[0].lower() in not_loaded:
            raise UsageError(
                f"{exercise.file}: sharing the {key} would give students {name}, which is a reference, "
                f"a generator or a known mistake. Make the {key} work without that file, or remove `share`."
            )


def exercise_for_students(exercise: Exercise) -> Exercise:
    """Names every field that it keeps, so that a new field stays private until it is added here."""
    visible = tuple(kind_of(case).for_students(case) for case in exercise.cases if not case.hidden)
    names = {case.name for case in visible}
    mistakes = (
        Mistake(
            mistake.name, mistake.advice, answers={n: a for n, a in mistake.answers.items() if n in names}
        )
        for mistake in exercise.mistakes
    )
    checker = exercise.checker if exercise.checker and exercise.checker.share else None
    return Exercise(
        id=exercise.id,
        cases=visible,
        file=exercise.file,
        title=exercise.title,
        statement=exercise.statement,
        constraints=exercise.constraints,
        notes=exercise.notes,
        pictures=exercise.pictures,
        chapter=exercise.chapter,
        difficulty=exercise.difficulty,
        tags=exercise.tags,
        compare=exercise.compare,
        limits=exercise.limits,
        time_factors=exercise.time_factors,
        languages=exercise.languages,
        strict=exercise.strict,
        prompts=exercise.prompts,
        packages=exercise.packages,
        setup=exercise.setup,
        forbid=exercise.forbid,
        require=exercise.require,
        entry=exercise.entry,
        submit=exercise.submit,
        starter=exercise.starter,
        checker=checker,
        interactor=exercise.interactor if exercise.interactor and exercise.interactor.share else None,
        mistakes=tuple(mistake for mistake in mistakes if mistake.answers),
        grid=exercise.grid,
        rubric=exercise.rubric,
        withheld_cases=exercise.withheld_cases + len(exercise.cases) - len(visible),
        withheld_checker=exercise.withheld_checker or checker is not exercise.checker,
    )


def exercise_in_feedback(exercise: Exercise) -> Exercise:
    """What explains a `result_for_students`. Unlike a published copy, it holds the revealed cases."""
    if exercise.reveal is Reveal.CASES:
        exercise = replace(exercise, cases=tuple(replace(case, hidden=False) for case in exercise.cases))
    return exercise_for_students(exercise)


def result_for_students(exercise: Exercise, result: ExerciseResult) -> ExerciseResult:
    """Without advice for the teacher. A hidden case keeps its verdict, its points and what is revealed."""
    hints = {case.name: verbatim(case.hint) for case in exercise.cases if case.hidden and case.hint}
    never_started = _never_started(result)
    cases = []
    hidden_count = 0
    for case in result.cases:
        if case.verdict is Verdict.GRADER_ERROR:
            # The traceback is the teacher's: of a checker, say.
            case = replace(case, error="", message=case.message and case.message.without_advice)
        if case.hidden and exercise.reveal is Reveal.CASES:
            case = replace(case, hidden=False)
        elif case.hidden:
            hidden_count += 1
            hint = hints.get(case.name) if exercise.reveal is Reveal.HINTS else None
            advice = tuple(each for each in case.advice if each == hint)
            bare = CaseResult(case.name, case.verdict, case.score, case.max_score, True, advice=advice)
            # Even its name may give its input away.
            case = replace(case if never_started else bare, name=f"hidden-{hidden_count}")
        cases.append(case)
    found = result.counterexample
    if found and any(
        case.hidden and (case.input, case.question) == (found.case.input, found.case.question)
        for case in exercise.cases
    ):
        found = None
    said_of_hidden = {case.message for case in result.cases if case.hidden}
    # Which of a notebook's cells fail could spell out a hidden case's data.
    of_cells = {note for case in result.cases for note in case.notes if "cell" in dict(note.values)}
    said_of_hidden |= of_cells.difference(*(case.notes for case in cases))
    on_mistakes = {verbatim(mistake.advice) for mistake in exercise.mistakes}
    notes = tuple(
        note.without_advice
        for note in result.notes
        # Other words that have no translation were written for the teacher.
        if note not in said_of_hidden and (note in on_mistakes or note.template != verbatim("").template)
    )
    general = tuple(note.without_advice for note in result.general_notes)
    return replace(result, cases=tuple(cases), notes=notes, general_notes=general, counterexample=found)


def _never_started(result: ExerciseResult) -> bool:
    """Then its error cannot quote a hidden case. A Python program that starts can raise any SyntaxError."""
    verdicts = {case.verdict for case in result.cases}
    if verdicts != {Verdict.COMPILE_ERROR} or not result.program:
        return verdicts == {Verdict.RULE_VIOLATION}
    if result.program.language.id != PYTHON.id:
        return True
    # A newer Python than ours may run what ours cannot read, so the error must be the same too.
    try:
        parse_quietly(result.program.source)
    except SyntaxError as error:
        return all(case.error.endswith(f": {error.msg}") for case in result.cases)
    return False
