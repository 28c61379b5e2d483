"""A suite that the student hands in. It must pass on the reference, and catch the teacher's mistakes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from grader.base import say, snippet
from grader.base.yaml.nodes import Node
from grader.judging import Finding, Judgement, case_result, failed_case
from grader.kinds.kind import CourseFiles, Kind, Task, Written
from grader.kinds.suite.case import CatchCase
from grader.kinds.suite.keys import read_module
from grader.kinds.suite.log import LIBRARIES, Suite, Tested, under_name
from grader.model import PYTHON, CaseResult, Exercise, Mistake, Program, Verdict


class CatchKind(Kind[CatchCase]):
    case_type = CatchCase
    exercise_keys = ("hand_in", "module")
    language = PYTHON
    libraries = LIBRARIES
    typed_key = "call"
    needs_teacher = True

    def read_exercise(self, exercise: Exercise, fields: Mapping[str, Node], course: CourseFiles) -> Exercise:
        """The reference and the mistakes move into the cases: here they are no answers to the exercise."""
        node = fields.get("hand_in")
        if node is None or node.choice(("program", "tests")) == "program":
            return exercise
        if others := [key for key in ("cases", "tests", "generator", "checker") if key in fields]:
            node.fail(f"with `hand_in: tests` the known mistakes are the cases, so remove `{others[0]}`.")
        wrong = [mistake for mistake in exercise.mistakes if mistake.program]
        if not (exercise.reference and wrong):
            node.fail("`hand_in: tests` needs a reference, and `mistakes` for the students' tests to catch.")
            return exercise
        module = read_module(exercise, fields)
        gate = CatchCase(
            "reference",
            points=Fraction(0),
            limits=exercise.limits,
            line=node.line,
            module=module,
            right=exercise.reference,
        )
        cases = [
            replace(gate, name=m.name, catches=m.name, points=Fraction(1), hint=m.advice, wrong=m.program)
            for m in wrong
        ]
        entry = exercise.entry or f"test_{module}.py"
        return replace(exercise, cases=(gate, *cases), reference=None, mistakes=(), entry=entry)

    def written(self, exercise: Exercise) -> Written:
        cases = [case for case in exercise.cases if isinstance(case, CatchCase)]
        bare = replace(exercise, cases=())
        if not cases[0].right:
            return Written(replace(bare, withheld_cases=exercise.withheld_cases + len(cases)), {}, {})
        mistakes = tuple(Mistake(case.name, case.hint, case.wrong) for case in cases if case.wrong)
        return Written(
            replace(bare, reference=cases[0].right, mistakes=mistakes),
            {"hand_in": "tests", "module": cases[0].module},
            {},
        )

    def for_students(self, case: CatchCase) -> CatchCase:
        return replace(case, right=None, wrong=None, hint="")

    def assess(
        self, exercise: Exercise, cases: Sequence[CatchCase], program: Program
    ) -> list[Task[list[CaseResult]]]:
        return [self._assess(exercise, cases, program)]

    def _assess(
        self, exercise: Exercise, cases: Sequence[CatchCase], program: Program
    ) -> Task[list[CaseResult]]:
        def run_on(subject: Program, tests: Sequence[str] | None) -> Task[dict[str, Tested]]:
            job = replace(
                self.job(exercise, cases[0], program),
                files=under_name(subject, cases[0].module).files,
                holds_answers=True,
            )
            return Suite(job, program.entry, cases[0].module).run(tests, stops_at_failure=tests is not None)

        if cases[0].right is None:
            message = say("Your tests are run on the teacher's programs, so only the teacher can judge them.")
            return [failed_case(case, Finding(Verdict.GRADER_ERROR, message)) for case in cases]
        tested = {
            test: each
            for test, each in (yield from run_on(cases[0].right, None)).items()
            if not each.is_skipped
        }
        if objection := _objection(tested, program):
            return [failed_case(replace(case, hint=""), objection) for case in cases]
        results = []
        for case in cases:
            outcomes = (yield from run_on(case.wrong, list(tested))).values() if case.wrong else ()
            failures = [each.finding for each in outcomes if each.finding and not each.is_skipped]
            missed = Finding(Verdict.WRONG_ANSWER, say("Your tests let a wrong program through."))
            ours = next((each for each in failures if each.verdict is Verdict.GRADER_ERROR), None)
            results.append(
                case_result(case, Judgement(ours or (missed if case.wrong and not failures else None)))
            )
        return results

    def needed_names(self, case: CatchCase) -> set[str]:
        return {"test"}


def _objection(tested: Mapping[str, Tested], program: Program) -> Finding | None:
    """It quotes only the student's own words: a test's message or traceback could quote the reference."""
    if not tested:
        return Finding(
            Verdict.WRONG_ANSWER,
            say("pytest finds no test in this file. A test is a function whose name starts with test."),
        )
    for test, (finding, *_) in tested.items():
        if finding and finding.verdict in (Verdict.GRADER_ERROR, Verdict.COMPILE_ERROR):
            return finding
        if finding:
            function = test.partition("[")[0].rpartition("::")[2]
            name = function if function and function.encode() in program.source else program.entry
            message = say(
                "{name} fails on a right program, so the tests earn nothing yet. Mend or remove it.",
                name=snippet(name),
            )
            return Finding(finding.verdict, message, signature="fails the reference")
    return None
