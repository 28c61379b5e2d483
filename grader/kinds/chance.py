"""`random` and `seed`, which a case of any kind may have. `running/harness/chance.py` carries them out."""

from dataclasses import replace

from grader.base import say
from grader.base.yaml.nodes import Node
from grader.base.yaml.typed_text import exact_text
from grader.judging import Judgement
from grader.model import PYTHON, AnyCase, Case, Exercise, Verdict

# A cold run gets the script in its environment, which Windows keeps small.
LONGEST_SCRIPT = 20_000
GREATEST_SEED = 2**32 - 1


def read_seed(node: Node) -> int:
    return node.whole_number(0, GREATEST_SEED)


def read_script(node: Node) -> tuple[str, ...]:
    items = [node] if isinstance(node.value, str) else node.items()
    values = tuple(map(exact_text, items))
    for item, value in zip(items, values, strict=True):
        if isinstance(item.value, str) and (item.is_blank or not value.isprintable()):
            item.refuse("a list of numbers or one-line texts, such as `[42, 7]`")
    if node.value == []:
        node.fail("`random` needs at least one value, as in `random: [42]`.")
    elif isinstance(node.value, str) and not node.style and "," in node.value:
        node.fail(f"several values need brackets: `random: [{node.value}]`.")
    elif len("\n".join(values)) > LONGEST_SCRIPT:
        node.fail(f"`random` may hold {LONGEST_SCRIPT} characters. For so many draws, use `seed`.")
    return values


def check_chance(exercise: Exercise, top: Node) -> None:
    if case := next((case for case in exercise.cases if case.chance), None):
        limit = f"`{'random' if case.random else 'seed'}` works only in Python"
        if (reference := exercise.reference) and reference.language.id != PYTHON.id:
            top.source.report(case.line, f"{limit}, but the reference is in {reference.language.name}.")
        if exercise.languages and PYTHON.id not in exercise.languages:
            top.source.report(case.line, f"{limit}, but `languages` does not allow it.")


def with_chance_advice(judgement: Judgement, case: Case) -> Judgement:
    """A program may be sound, and only draw in another way than the reference."""
    finding = judgement.finding
    if not (case.chance and finding and finding.verdict is Verdict.WRONG_ANSWER):
        return judgement
    advice = say(
        "The random numbers are fixed here, so draw just what the task says, in the same order. "
        "For example, randrange(6) + 1 gives other numbers than randint(1, 6)."
    )
    return judgement._replace(finding=finding._replace(advice=(*finding.advice, advice)))


def with_lent_chance(exercise: Exercise, case: AnyCase) -> AnyCase:
    """For a typed or generated case, on which the reference and the program must draw alike too."""
    fixed = [other for other in exercise.cases if other.chance]
    visible = (other for other in fixed if not other.hidden and type(other) is type(case))
    if model := next(visible, None):
        return replace(case, random=model.random, seed=model.seed)
    return replace(case, seed=0) if fixed else case
