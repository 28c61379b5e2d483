"""The order in which students meet the exercises, and the words for their difficulty."""

from __future__ import annotations

from collections.abc import Sequence

from grader.model.exercise import Exercise
from grader.model.message import say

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
