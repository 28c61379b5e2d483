"""Similar pairs as one HTML file, with their matching passages side by side."""

import functools
from itertools import islice

from grader.analysis.similarity import Leads, first_pairs, matching_passages
from grader.reports.html.pages import Highlighter, environment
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
        highlight=functools.cache(Highlighter().lines),
    )
