"""The audit of one exercise, from its cases to the proposal."""

import statistics
import time
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from grader.analysis.audit.candidates import Candidates, find_candidates
from grader.analysis.audit.findings import Findings, Proposal, Survivor, WrongStudent
from grader.analysis.audit.hunting import Hunt, Suspect, smallest_cover
from grader.analysis.audit.mutation import mutate
from grader.analysis.audit.other_generators import find_generator
from grader.analysis.audit.source_edits import Mutant
from grader.analysis.audit.trivial_programs import trivial_programs
from grader.analysis.generation import Bench, Failing, Sampler, Search, generated_samples, unused_names
from grader.base import snippet
from grader.engine import Engine, Progress, admit_here, answer_exercises, assess
from grader.model import Case, Counterexample, Exercise, Program, Student, Verdict

POOL_SHARE = 0.5
"""Of the time budget."""
MOST_REFUSALS_SHOWN = 3
SHORT_INPUT = 40


def audit_exercise(
    engine: Engine,
    exercise: Exercise,
    students: Sequence[Student] = (),
    seed: int = 0,
    seconds: float = 60,
    progress: Progress = lambda done, total: None,
) -> Findings:
    started = time.monotonic()
    findings = Findings(answer_exercises(engine, [exercise])[0], seed)
    if exercise.reference is None:
        findings.notes.append("There is no reference, so nothing can be mutated and no new input answered.")
    else:
        bench = Bench(engine, findings.exercise, exercise.reference)
        _Audit(bench, findings, started, seconds, progress).run(students)
    programs = trivial_programs(findings.exercise)
    lawless = findings.exercise.without_rules()
    results = assess(engine, [(lawless, program) for program in programs.values()])
    scores = zip(programs, (result.score for result in results), strict=True)
    findings.trivial_scores = {what: score for what, score in scores if score is not None}
    return findings


class _Audit:
    def __init__(self, bench: Bench, findings: Findings, started: float, seconds: float, progress: Progress):
        self._bench, self._findings, self._progress = bench, findings, progress
        self._pool_deadline, self._deadline = started + POOL_SHARE * seconds, started + seconds
        self._hunt = Hunt(bench, self._deadline)
        self._source = find_generator(bench.engine.course, findings.exercise)
        generator = self._source.generator
        self._sampler = generator and Sampler(bench.engine, findings.exercise, generator)
        self._candidates = Candidates([], [])

    def run(self, students: Sequence[Student]) -> None:
        findings = self._findings
        findings.notes += filter(None, [self._source.note])
        self._bench.answer_cases(findings.exercise.cases)
        if self._sampler:
            self._make_inputs(self._sampler)
        self._progress(25, 100)
        cases = self._cases_that_count()
        others = self._worth_watching()
        mutants = {Suspect(each.program, True): each for each in mutate(self._bench, cases, others, findings)}
        mistakes = {Suspect(each.program): each.name for each in findings.exercise.mistakes if each.program}
        pupils = {Suspect(program): each for each in students if (program := self._admitted(each))}
        trivial = {Suspect(program): what for what, program in trivial_programs(findings.exercise).items()}

        everyone = [*mutants, *mistakes, *trivial, *pupils]
        self._hunt.until_caught(everyone, cases, lambda share: self._progress(30 + int(30 * share), 100))
        passing = [each for each in everyone if not each.is_caught and each.has_tried(cases)]
        self._chase(passing)
        labels = {each: f"mutant of line {mutant.line}" for each, mutant in mutants.items()}
        labels |= {each: f"mistake {name}" for each, name in mistakes.items()}
        labels |= {each: f"program that {what}" for each, what in trivial.items()}
        labels |= {each: f"student {student.id}" for each, student in pupils.items()}
        self._propose([each for each in passing if each.is_caught], labels)

        findings.mutants = sum(each.is_caught or each in passing for each in mutants)
        findings.survivors = [self._survivor(each, mutants[each]) for each in passing if each in mutants]
        findings.uncaught_mistakes = [mistakes[each] for each in passing if each in mistakes]
        findings.students = sum(each in pupils for each in passing)
        findings.wrong_students = [
            WrongStudent(pupils[each].id, pupils[each].name, self._proof(each), name)
            for each in passing
            if each in pupils and (name := self._catching_case(each))
        ]
        findings.out_of_time |= self._hunt.out_of_time
        self._note_problems()

    def _cases_that_count(self) -> list[Case]:
        """Shortest first, since most suspects fall to any case."""
        counting = (case for case in self._findings.exercise.cases if case.points or case.group)
        return sorted(counting, key=lambda case: (case.answer in case.input, len(case.question)))

    def _worth_watching(self) -> list[Case]:
        """A watched run is many times slower, so only the most promising inputs and the short ones are."""
        first = max(len(self._candidates.needed), 8)
        cases = [sample.case for sample in self._candidates.samples]
        return cases[:first] + [case for case in cases[first:] if len(case.question) <= SHORT_INPUT]

    def _admitted(self, student: Student) -> Program | None:
        submission = student.submissions.get(self._findings.exercise.id)
        if submission is None or submission.program is None:
            return None
        admission = admit_here(self._bench.engine, self._findings.exercise, submission.program)
        return None if admission.result else admission.program

    def _make_inputs(self, sampler: Sampler) -> None:
        findings = self._findings
        generated = self._bench.answer(generated_samples(sampler, findings.exercise))
        cases = (*findings.exercise.cases, *(sample.case for sample in generated))
        findings.exercise = replace(findings.exercise, cases=cases)
        self._candidates = find_candidates(
            self._bench, sampler, self._cases_that_count(), generated, findings.seed, self._pool_deadline
        )
        findings.out_of_time = time.monotonic() > self._pool_deadline
        findings.untouched_bounds = self._candidates.untouched_bounds
        findings.inputs = len(self._candidates.samples)

    def _chase(self, suspects: Sequence[Suspect]) -> None:
        cases = [sample.case for sample in self._candidates.samples]
        first = len(self._candidates.needed)
        self._hunt.until_caught(
            suspects, cases[:first], lambda share: self._progress(60 + int(10 * share), 100)
        )
        late = [each for each in suspects if not each.is_caught]
        self._hunt.until_caught(late, cases[first:], lambda share: self._progress(70 + int(30 * share), 100))
        # An input that caught one of them may catch others too, which makes the proposal shorter.
        late = [each for each in late if each.is_caught and not each.hangs]
        self._hunt.try_all(late, [case for case in cases if any(each.failure_on(case) for each in late)])

    def _propose(self, caught: Sequence[Suspect], labels: dict[Suspect, str]) -> None:
        exercise = self._findings.exercise
        samples = self._candidates.samples
        offers: list[set[str | Suspect]] = [
            {suspect for suspect in caught if suspect.failure_on(sample.case)} for sample in samples
        ]
        for offer, (_, goals) in zip(offers, self._candidates.needed, strict=False):
            offer.update(goals)
        names = unused_names(exercise, "audit")
        worths = [case.points for case in exercise.cases if case.points]
        points = statistics.mode(worths) if worths else Fraction(1)
        covered: set[str | Suspect] = set()
        for place in smallest_cover(offers):
            new = offers[place] - covered
            covered |= new
            reasons = sorted(gap for gap in new if isinstance(gap, str))
            reasons += dict.fromkeys(labels[each] for each in caught if each in new)
            case = replace(samples[place].case, name=next(names), hidden=True, points=points)
            self._findings.proposals.append(Proposal(case, tuple(reasons)))

    def _catching_case(self, suspect: Suspect) -> str | None:
        return next((case.name for case, _ in self._findings.proposals if suspect.failure_on(case)), None)

    def _survivor(self, suspect: Suspect, mutant: Mutant) -> Survivor:
        return Survivor(mutant.file, mutant.line, mutant.before, mutant.after, self._catching_case(suspect))

    def _proof(self, suspect: Suspect) -> Counterexample:
        failures = (
            Failing(each, result)
            for each in self._candidates.samples
            if (result := suspect.failure_on(each.case))
        )
        failing = min(
            failures, key=lambda each: (each.result.verdict is Verdict.TIME_LIMIT, each.sample.size)
        )
        if self._sampler and time.monotonic() < self._deadline:
            search = Search(self._bench, self._sampler, suspect.program, counts_time_outs=False)
            # The input that caught the student may be too large to shrink in time.
            smaller = (each for each in self._candidates.samples if each.size < failing.sample.size)
            found = search.first_failing(sorted(smaller, key=lambda each: each.size))
            failing = search.shrink(found or failing)
        return Counterexample(failing.sample.case, failing.result)

    def _note_problems(self) -> None:
        problems = self._findings.problems
        problems += map(str, self._sampler.problems if self._sampler else ())
        refusals = sorted(self._bench.refusals, key=lambda refusal: len(refusal[0].question))
        by_cause = {cause: case for case, cause in reversed(refusals)}
        problems += [
            f"The reference gives no answer to the generated input {snippet(case.question, 200)}\n{cause}"
            for cause, case in list(by_cause.items())[-MOST_REFUSALS_SHOWN:]
        ]
