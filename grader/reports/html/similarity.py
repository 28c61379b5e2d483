"""Similar pairs as one HTML file, with their matching passages side by side."""

import functools
from itertools import count, islice, takewhile

from grader.analysis.similarity import Leads, Passage, first_pairs, matching_passages
from grader.reports.html.highlighting import Highlighter
from grader.reports.html.pages import environment
from grader.reports.terminal.similarity import CAUTION, label, leads_summary, remarks

MOST_PASSAGES = 60


def render_similarity_page(leads: Leads, top: int, title: str) -> str:
    pairs = [
        (pair, list(islice(matching_passages(pair.a, pair.b), MOST_PASSAGES)))
        for pair in first_pairs(leads.pairs, top)
    ]
    template = environment().get_template("similarity.html")
    return template.render(
        title=title,
        summary=leads_summary(leads, top),
        caution=CAUTION,
        remarks=remarks(leads),
        pairs=pairs,
        most_passages=MOST_PASSAGES,
        label=label,
        rows_of=_rows,
        highlight=functools.cache(Highlighter().lines),
    )


def _rows(passage: Passage) -> list[dict[tuple[str, int], int]]:
    """For each side, the row of each line and of each file's heading, as line 0. Twins share a row."""
    sides = [
        iter([(each.file, line) for each in side for line in (0, *range(each.first, each.last + 1))])
        for side in (passage.a, passage.b)
    ]
    rows: list[dict[tuple[str, int], int]] = [{}, {}]
    twins_row = 0
    for twins in (*passage.twins, (None, None)):
        for lines, twin, own in zip(sides, twins, rows, strict=True):
            before = takewhile(twin.__ne__, lines) if twin else lines
            own.update(zip(before, count(twins_row + 1)))
        twins_row = 1 + max(next(reversed(own.values()), 0) for own in rows)
        for twin, own in zip(twins, rows, strict=True):
            if twin:
                own[twin] = twins_row
    return rows
