"""A suite that the student hands in. It must pass on the reference, and catch the teacher's mistakes."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from grader.base import say, snippet
from grader.base.yaml.nodes import Node
from grader.judging import Finding, Judgement, case_result, failed_case
from grader.kinds.kind import CourseFiles, Kind, Task, Written
from grader.kinds.suite.case import CatchCase
from grader.kinds.suite.keys import read_module
from grader.kinds.suite.log import LIBRARIES, Suite, Tested, module_file, under_name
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
        module = cases[0].module
        fixtures = {n: data for n, data in program.files.items() if posixpath.basename(n) == "conftest.py"}

        def run_on(subject: Program, file: str, tests: Sequence[str] | None) -> Task[dict[str, Tested]]:
            job = replace(
                self.job(exercise, cases[0], program),
                files={**fixtures, **under_name(subject, module).files},
                holds_answers=True,
            )
            tested = yield from Suite(job, file, module).run(tests, stops_at_failure=tests is not None)
            return {test: each for test, each in tested.items() if not each.is_skipped}

        if cases[0].right is None:
            message = say("Your tests are run on the teacher's programs, so only the teacher can judge them.")
            return [failed_case(case, Finding(Verdict.GRADER_ERROR, message)) for case in cases]
        suites = {}
        for file in _test_files(program, module):
            suites[file] = yield from run_on(cases[0].right, file, None)
        if objection := _objection(suites, program):
            return [failed_case(replace(case, hint=""), objection) for case in cases]
        results = []
        for case in cases:
            failures: list[Finding] = []
            for file, tests in suites.items():
                if case.wrong and tests and not failures:
                    outcomes = yield from run_on(case.wrong, file, list(tests))
                    failures = [each.finding for each in outcomes.values() if each.finding]
            missed = Finding(Verdict.WRONG_ANSWER, say("Your tests let a wrong program through."))
            ours = next((each for each in failures if each.verdict is Verdict.GRADER_ERROR), None)
            results.append(
                case_result(case, Judgement(ours or (missed if case.wrong and not failures else None)))
            )
        return results

    def needed_names(self, case: CatchCase) -> set[str]:
        return {"test"}


def _test_files(program: Program, module: str) -> list[str]:
    """Those that test `module`. Of `test_a.py`, `test_a (1).py` and `old/test_a.py`, only the first."""
    found: dict[str, str] = {}
    for name in sorted(program.files, key=lambda name: (name != program.entry, len(name), name)):
        text, base = program.files[name].decode(errors="replace"), posixpath.basename(name)
        is_named = name == program.entry or re.fullmatch(r"\w*[Tt]est\w*\.py", base)
        if is_named and name != module_file(module) and "def test" in text and module.split(".")[0] in text:
            found.setdefault(base, name)
    return list(found.values()) or [program.entry]


def _objection(suites: Mapping[str, Mapping[str, Tested]], program: Program) -> Finding | None:
    """It quotes only the student's own words: a test's message or traceback could quote the reference."""
    tested = [(file, test, each.finding) for file, tests in suites.items() for test, each in tests.items()]
    if not tested:
        return Finding(
            Verdict.WRONG_ANSWER,
            say("pytest finds no test in this file. A test is a function whose name starts with test."),
        )
    for file, test, finding in tested:
        if finding and finding.verdict in (Verdict.GRADER_ERROR, Verdict.COMPILE_ERROR):
            return finding
        if finding:
            function = test.partition("[")[0].rpartition("::")[2]
            name = function if function and function.encode() in program.files[file] else file
            message = say(
                "{name} fails on a right program, so the tests earn nothing yet. Mend or remove it.",
                name=snippet(name),
            )
            return Finding(finding.verdict, message, signature="fails the reference")
    return None
