"""Programs that solve nothing, to see what they would earn."""

from collections import Counter
from dataclasses import replace

from grader.kinds import kind_of, kinds_in
from grader.model import Exercise, Program, one_file_program


def trivial_programs(exercise: Exercise) -> dict[str, Program]:
    """By what each one does. Where kinds of case are mixed, they are those of the first kind."""
    for kind in kinds_in(exercise):
        cases = [case for case in exercise.cases if kind_of(case) is kind]
        worth: Counter[str] = Counter()
        for case in cases:
            worth[replace(case, output_files={}).answer] += round(1000 * case.points)
        sources = kind.trivial_programs(exercise, cases, worth.most_common(1)[0][0])
        return {what: one_file_program("main.py", source) for what, source in sources.items()}
    return {}
