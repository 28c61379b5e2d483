"""The keys of a case that draws."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace

from grader.base.yaml.nodes import Node
from grader.base.yaml.typed_text import exact_text
from grader.model import PYTHON, AnyCase, Exercise

PICTURE_FILE = ".grader-picture"
"""As the harness names it."""
PICTURE_KEYS: Mapping[str, Callable[[Node], object]] = {
    "draws": lambda node: node.choice(["turtle", "plot"]),
    "picture": exact_text,
    "ignore_picture": Node.flag,
    "match_colours": Node.flag,
}


class NoPicture(Exception):
    """Tells the teacher why the reference's run gives none."""


def check_pictures(exercise: Exercise, top: Node) -> None:
    for case in exercise.cases:
        problem = ""
        if not case.draws:
            if case.picture is not None or case.ignore_picture or case.match_colours:
                problem = "this case asks for no picture. Add `draws: turtle` or `draws: plot`."
        elif exercise.interactor and case.QUESTION == "input":
            problem = "the interactor gives the verdict, so a case cannot have `draws`."
        elif case.match_colours and (case.draws != "turtle" or case.ignore_picture):
            problem = "`match_colours` is only for a turtle drawing that is compared."
        elif exercise.reference and exercise.reference.language.id != PYTHON.id:
            problem = (
                f"`draws` works only in Python, but the reference is in {exercise.reference.language.name}."
            )
        elif exercise.languages and PYTHON.id not in exercise.languages:
            problem = "`draws` works only in Python, but `languages` does not allow it."
        elif case.picture:
            from grader.kinds.picture.data import read_picture

            if not read_picture(case.draws, case.picture):
                problem = (
                    "`picture` is not as the grader writes it. Remove it, and the reference supplies it."
                )
        if problem:
            top.source.report(case.line, problem)


def with_plotting_package(exercise: Exercise) -> Exercise:
    """`draws: plot` needs it, whether or not `packages` says so."""
    is_listed = any(re.match(r"(?i)matplotlib(?![\w-])", package) for package in exercise.packages)
    if is_listed or not any(case.draws == "plot" for case in exercise.cases):
        return exercise
    return replace(exercise, packages=(*exercise.packages, "matplotlib"))


def with_lent_picture(exercise: Exercise, case: AnyCase) -> AnyCase:
    """A typed or generated case draws if the written one that it is most like does."""
    alike = [other for other in exercise.cases if type(other) is type(case)]
    if not any(other.draws for other in alike):
        return case
    name = case.question.partition("(")[0] if case.QUESTION != "input" else None
    model = max(alike, key=lambda other: (other.question.partition("(")[0] == name, bool(other.draws)))
    return replace(
        case, draws=model.draws, ignore_picture=model.ignore_picture, match_colours=model.match_colours
    )
