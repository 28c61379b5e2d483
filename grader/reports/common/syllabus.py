"""The order in which students meet the exercises, and the words for their difficulty and rules."""

from collections.abc import Sequence

from grader.base import Message, say
from grader.model import Exercise
from grader.reports.common.marking import rubric_sentences

LEVELS = {"easy": say("easy"), "medium": say("medium"), "hard": say("hard")}


def in_teaching_order(exercises: Sequence[Exercise]) -> list[Exercise]:
    """By chapter, and the easiest first in a chapter where each exercise has one of the three levels."""
    chapters: dict[str, list[Exercise]] = {}
    for exercise in exercises:
        chapters.setdefault(exercise.chapter, []).append(exercise)
    for chapter in chapters.values():
        if all(exercise.difficulty in LEVELS for exercise in chapter):
            chapter.sort(key=lambda exercise: list(LEVELS).index(exercise.difficulty))
    return [exercise for chapter in chapters.values() for exercise in chapter]


def rule_sentences(exercise: Exercise) -> list[Message]:
    rules = [
        (exercise.forbid, say("You may not use: {names}", names=", ".join(exercise.forbid))),
        (exercise.require, say("You must use: {names}", names=", ".join(exercise.require))),
    ]
    return [rule for names, rule in rules if names] + rubric_sentences(exercise)
