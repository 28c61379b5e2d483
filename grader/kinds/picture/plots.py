"""Compares two plots: each expected chart must be among the program's, in any figure and any order."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.base import Message, say, snippet
from grader.judging import texts_match
from grader.kinds.picture.data import Chart, Label, Plot
from grader.kinds.picture.difference import Difference
from grader.kinds.picture.plot_items import Item, items_of, lacking, resampled
from grader.kinds.picture.plot_sketch import Shown, sketch_plot
from grader.kinds.picture.plot_words import ROLES, item_text, telling_item
from grader.kinds.picture.tick_names import BARS, aligned, names_on
from grader.model import Comparison

PLAIN_KINDS = ("line", "points", *BARS, "slice", "image")
"""What else there is, such as a shaded area, can be drawn in ways that give other data."""
COUNTED_KINDS = (*BARS, "slice", "box")


class Fault(NamedTuple):
    sentences: tuple[Message, ...]
    weight: float
    """Helps to tell which of the program's charts was meant for this one."""
    is_certain: bool = True
    missing: Sequence[Item | Label] = ()
    extra: Sequence[Item | Label] = ()


class Pairing(NamedTuple):
    wanted: Chart
    given: Chart
    faults: list[Fault]

    @property
    def distance(self) -> tuple[bool, float]:
        return any(fault.is_certain for fault in self.faults), sum(fault.weight for fault in self.faults)


def compare_plots(expected: Plot, actual: Plot, comparison: Comparison, any_order: bool) -> Difference | None:
    """Other figures of the program's do no harm: a notebook has many."""
    wanted = list({chart[:-1]: chart for chart in expected.charts}.values())
    spare = dict(enumerate(actual.charts))
    pairings: dict[int, Pairing] = {}
    tried: dict[tuple[int, int], Pairing] = {}
    # Those that ask most choose first, and the program's last word counts first.
    for number, chart in sorted(enumerate(wanted), key=lambda pair: -len(pair[1].labels)):
        for place in reversed(spare):
            tried[number, place] = pairing = _pair(chart, spare[place], comparison, any_order)
            if not pairing.faults:
                pairings[number] = pairing
                del spare[place]
                break
    for (number, place), pairing in sorted(tried.items(), key=lambda entry: entry[1].distance):
        if number not in pairings and place in spare:
            pairings[number] = pairing
            del spare[place]
    paired = [chart for place, chart in enumerate(actual.charts) if place not in spare]
    used = {chart.figure for chart in paired}
    extra = [
        chart for chart in spare.values() if (chart.figure in used or not wanted) and chart not in paired
    ]
    faults = [fault for _, pairing in sorted(pairings.items()) for fault in pairing.faults]
    if len(pairings) < len(wanted) or extra:
        message = say(
            "The number of plots should be {expected}, but is {actual}.",
            expected=len(wanted),
            actual=len(pairings) + len(extra),
        )
        faults.insert(0, Fault((message,), 1))
    if not faults:
        return None
    faults = [fault for fault in faults if fault.is_certain] or faults
    first, *rest = dict.fromkeys(sentence for fault in faults for sentence in fault.sentences)
    ordered = [pairing for _, pairing in sorted(pairings.items())]
    left = [Shown(each.wanted, [part for f in each.faults for part in f.missing]) for each in ordered]
    right = [Shown(each.given, [part for f in each.faults for part in f.extra]) for each in ordered]
    left += [Shown(chart, is_wrong=True) for number, chart in enumerate(wanted) if number not in pairings]
    right += [Shown(chart, is_wrong=True) for chart in extra]
    wrong = {number for number, each in enumerate(ordered) if each.faults}
    return Difference(
        first, tuple(rest[:3]), faults[0].is_certain, sketch_plot(left, wrong), sketch_plot(right, wrong)
    )


def _pair(wanted: Chart, given: Chart, comparison: Comparison, any_order: bool) -> Pairing:
    faults = list(_label_faults(wanted, given, comparison))
    ways = [(wanted, given)]
    for axis in (0, 1):
        outcomes = [aligned(*way, axis, any_order) for way in ways]
        if isinstance(outcomes[0], Message):
            return Pairing(wanted, given, [Fault((outcomes[0],), 1.5, not _has_unread(given)), *faults])
        ways = [way for outcome in outcomes if isinstance(outcome, list) for way in outcome]
    pairings = (Pairing(*way, _data_faults(*way, comparison) + faults) for way in ways)
    return min(pairings, key=lambda pairing: pairing.distance)


def _has_unread(chart: Chart) -> bool:
    return any(mark.kind == "unread" for mark in chart.marks)


def _label_faults(wanted: Chart, given: Chart, comparison: Comparison) -> Iterator[Fault]:
    for label in wanted.labels:
        others = [other for other in given.labels if other.role == label.role]
        if not label.is_asked or any(texts_match(label.text, other.text, comparison) for other in others):
            continue
        role, text = ROLES[label.role], snippet(label.text)
        if wrong := [other for other in others if other[:2] not in [each[:2] for each in wanted.labels]]:
            message = say(
                '{label}: expected "{expected}", but found "{actual}".',
                label=role,
                expected=text,
                actual=snippet(wrong[0].text),
            )
        else:
            message = say('{label}: "{expected}" is missing.', label=role, expected=text)
        yield Fault((message,), 0.3, missing=[label], extra=wrong[:1])
    for axis, one, other in zip("xy", wanted.scales, given.scales, strict=True):
        if one != other and (one not in ("linear", "date") or other == "polar"):
            yield Fault((say("The {axis} axis should have the scale {scale}.", axis=axis, scale=one),), 0.3)


def _data_faults(wanted: Chart, given: Chart, comparison: Comparison) -> list[Fault]:
    asked, drawn = items_of(wanted), items_of(resampled(wanted, given))
    missing: dict[str, list[Item]] = {}
    extra: dict[str, list[Item]] = {}
    for kind in {**asked, **drawn}:
        one, other = asked.get(kind, []), drawn.get(kind, [])
        missing[kind], extra[kind] = lacking(one, other, comparison), lacking(other, one, comparison)
        if kind in COUNTED_KINDS and not (missing[kind] or extra[kind]):
            missing[kind], extra[kind] = _surplus(one, other), _surplus(other, one)
    lost, added = ([item for some in side.values() for item in some] for side in (missing, extra))
    if not (lost or added):
        return list(_name_faults(asked, drawn, wanted, comparison))
    sentences = []
    if lost:
        what = item_text(telling_item(lost, drawn), wanted)
        sentences.append(say("The plot lacks this: {what}.", what=what))
    if added:
        what = item_text(telling_item(added, asked), given)
        sentences.append(say("The plot should not have this: {what}.", what=what))
    if names_on(given, 1) and not names_on(wanted, 1) and drawn.keys() & {"line", "points", "bar"}:
        sentences.append(say("The y values are text. Convert them with float()."))
    # Of two things that are not alike, one may stand for the other.
    odd_lost, odd_added = (
        {kind for kind in side if kind not in PLAIN_KINDS and kind not in other} | _areas(side, found)
        for side, other, found in ((asked, drawn, missing), (drawn, asked, extra))
    )
    is_certain = not (odd_added or (odd_lost and added))
    if odd_added and odd_added <= {"level", "upright"}:
        message = say(
            "This may be a decoration or another way to draw the same, so the teacher must judge it: {what}.",
            what=item_text(extra[min(odd_added)][0], given),
        )
        sentences.insert(0, message)
    elif not is_certain:
        sentences.insert(
            0, say("The plot is drawn in a way that cannot be compared, so the teacher must judge it.")
        )
    total = sum(map(len, (*asked.values(), *drawn.values())))
    return [Fault(tuple(sentences), 1 + (len(lost) + len(added)) / total, is_certain, lost, added)]


def _areas(items: dict[str, list[Item]], unmatched: dict[str, list[Item]]) -> set[str]:
    return {"area"} if "area" in items and unmatched["area"] else set()


def _surplus(items: list[Item], others: list[Item]) -> list[Item]:
    """Where each has its like, those that repeat one another too often."""
    if len(items) <= len(others):
        return []
    counts = Counter(item.numbers for item in items)
    return [max(items, key=lambda item: counts[item.numbers])]


def _name_faults(
    asked: dict[str, list[Item]], drawn: dict[str, list[Item]], wanted: Chart, comparison: Comparison
) -> Iterator[Fault]:
    """The right data under one another's names."""
    known = {item.name for items in asked.values() for item in items} - {""}
    for kind, items in asked.items():

        def agree(name: str, other: str, is_needed: bool = kind == "slice") -> bool:
            return texts_match(name, other, comparison) or not (is_needed or other in known)

        if wrong := lacking([item for item in items if item.name], drawn[kind], comparison, agree):
            what = item_text(wrong[0], wanted)
            message = say('This should be named "{name}": {what}.', name=snippet(wrong[0].name), what=what)
            yield Fault((message,), 0.5, missing=wrong, extra=wrong)
