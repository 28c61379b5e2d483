"""Gradebooks for the tests of reports: the real judging, of outputs that no program had to print."""

from fractions import Fraction

from grader.judging.scoring import score_exercise
from grader.judging.verdicts import judge_run
from grader.model.exercise import Case, Exercise
from grader.model.language import PYTHON
from grader.model.message import verbatim
from grader.model.program import Program
from grader.model.results import ExerciseResult, Gradebook, Status, StudentResult
from grader.model.run import Run, Stop


def doubling(count=3, id="task", **fields):
    cases = (Case(f"case-{n}", f"{n}\n", f"{2 * n}\n") for n in range(1, count + 1))
    return Exercise(id, tuple(cases), **fields)


def right(case):
    return case.output


def wrong(case):
    return "-1\n"


def looping(case):
    return Run(stop=Stop.CPU_TIME, exit_status=-9)


def judged(exercise, behaviour, notes=(), source="print(2 * int(input()))\n"):
    """`behaviour` gives a case's output or `Run`; or it is "missing", or else the reason for a review."""
    if behaviour == "missing":
        return ExerciseResult(exercise.id, Status.MISSING, Fraction(0), exercise.max_score)
    if isinstance(behaviour, str):
        reason = (verbatim(behaviour),)
        return ExerciseResult(exercise.id, Status.NEEDS_REVIEW, None, exercise.max_score, notes=reason)
    results = []
    for case in exercise.cases:
        run = behaviour(case)
        results.append(judge_run(exercise, case, Run(run.encode()) if isinstance(run, str) else run))
    program = Program(PYTHON, "task.py", {"task.py": source.encode()})
    return score_exercise(exercise, results, notes, program)


def class_of(exercise, behaviours, **options):
    """`behaviours` is by student: a name, or an (id, name) pair."""
    students = []
    for who, behaviour in behaviours.items():
        id, name = (who, who) if isinstance(who, str) else who
        students.append(StudentResult(id, name, (judged(exercise, behaviour, **options),)))
    return Gradebook((exercise,), tuple(students))
