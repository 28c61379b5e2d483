"""The pairs in a class that are worth a look, and the programs about which nothing can be said."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from itertools import combinations
from typing import NamedTuple

from grader.analysis.similarity.fingerprints import Fingerprinted, fingerprint_program
from grader.analysis.similarity.partners import likely_pairs
from grader.analysis.similarity.scoring import CROWD, LEAST_WEIGHT, Profile, similarity, weigh_class
from grader.analysis.similarity.tokens import family_of
from grader.model import Course, Exercise, Student

LONG = 5 * LEAST_WEIGHT
"""Tokens that most of a class would hardly agree on by chance."""
SHORTEST_TWIN = 3 * LEAST_WEIGHT


class Work(NamedTuple):
    student: Student
    document: Fingerprinted
    profile: Profile


class Pair(NamedTuple):
    exercise: str
    a: Work
    b: Work
    similarity: float


class Reason(Enum):
    SHORT = "too short to tell, once starter code and what most of the class wrote are set aside"
    COMMON = "long, yet almost all in what most of the class wrote; unless you gave out that code, look"
    UNCLEAR = "not compared, since the submission needs review (`grader grade` says why)"


class Skipped(NamedTuple):
    exercise: str
    reason: Reason
    students: list[Student]


class Leads(NamedTuple):
    pairs: list[Pair]
    """Highest first."""
    skipped: list[Skipped]
    compared: int
    """Programs."""
    least_similarity: float


def find_leads(course: Course, students: Sequence[Student], least_similarity: float) -> Leads:
    pairs: list[Pair] = []
    skipped: list[Skipped] = []
    compared = 0
    for exercise in course.exercises:
        left_out: dict[Reason, list[Student]] = {reason: [] for reason in Reason}
        for student in students:
            if exercise.id in student.submissions and student.submissions[exercise.id].program is None:
                left_out[Reason.UNCLEAR].append(student)
        for works in _works_by_family(exercise, students):
            telling = [work for work in works if work.profile.weight >= LEAST_WEIGHT]
            light = [work for work in works if work.profile.weight < LEAST_WEIGHT]
            twins = list(_twins(exercise, light))
            paired = {work.student.id for pair in twins for work in (pair.a, pair.b)}
            for student, _, profile in light:
                if student.id not in paired:
                    reason = Reason.COMMON if profile.unprompted_tokens >= LONG else Reason.SHORT
                    left_out[reason].append(student)
            compared += len(telling) + len(paired)
            pairs += [*_pairs(exercise, telling, least_similarity), *twins]
        skipped += (Skipped(exercise.id, reason, found) for reason, found in left_out.items() if found)
    # Among equals the larger program comes first: it is the less likely to be chance.
    pairs.sort(key=lambda pair: (-pair.similarity, -min(pair.a.profile.weight, pair.b.profile.weight)))
    return Leads(pairs, skipped, compared, least_similarity)


def _works_by_family(exercise: Exercise, students: Iterable[Student]) -> Iterator[list[Work]]:
    families: dict[str, list[tuple[Student, Fingerprinted]]] = defaultdict(list)
    for student in students:
        submission = student.submissions.get(exercise.id)
        if submission and (program := submission.program):
            families[family_of(program.language)].append((student, fingerprint_program(program)))
    starter = frozenset(fingerprint_program(exercise.starter).fingerprints if exercise.starter else ())
    for members in families.values():
        profiles = weigh_class([document.fingerprints for _, document in members], starter)
        yield [Work(*member, profile) for member, profile in zip(members, profiles, strict=True)]


def _pairs(exercise: Exercise, works: Sequence[Work], least: float) -> Iterator[Pair]:
    for a, b in sorted(likely_pairs([work.profile for work in works])):
        if score := similarity(works[a].profile, works[b].profile, least):
            yield Pair(exercise.id, works[a], works[b], score)


def _twins(exercise: Exercise, works: Iterable[Work]) -> Iterator[Pair]:
    """Where each line is usual, that a few agree on every token of a whole program still is not."""
    alike: dict[tuple[int, ...], list[Work]] = defaultdict(list)
    for work in works:
        if work.profile.unprompted_tokens >= SHORTEST_TWIN and work.profile.distinctive:
            alike[tuple(work.profile.fingerprints)].append(work)
    for group in alike.values():
        if len(group) < CROWD:
            yield from (Pair(exercise.id, a, b, 1.0) for a, b in combinations(group, 2))


class Groups(NamedTuple):
    members: list[tuple[str, list[Student]]]
    """With the exercise, wherever pairs join three students or more."""
    joining: list[int]
    """The indices of the pairs that tell something new: the others are within a group already made."""


def join_groups(pairs: Sequence[Pair]) -> Groups:
    group_of: dict[tuple[str, str], list[Student]] = {}
    joining = []
    for index, pair in enumerate(pairs):
        ends = (group_of.setdefault((pair.exercise, w.student.id), [w.student]) for w in (pair.a, pair.b))
        smaller, larger = sorted(ends, key=len)
        if smaller is not larger:
            joining.append(index)
            larger += smaller
            group_of |= {(pair.exercise, student.id): larger for student in smaller}
    members = [
        (exercise, sorted(group, key=lambda student: student.name))
        for (exercise, student_id), group in group_of.items()
        if len(group) > 2 and group[0].id == student_id
    ]
    return Groups(members, joining)


def first_pairs(pairs: Sequence[Pair], count: int) -> list[Pair]:
    """One ring of twenty makes 190 pairs, which must not crowd out everybody else."""
    joining = set(join_groups(pairs).joining)
    chosen = sorted(range(len(pairs)), key=lambda index: index not in joining)[:count]
    return [pairs[index] for index in sorted(chosen)]
