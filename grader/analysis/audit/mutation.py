"""Makes the mutants of a Python reference."""

import ast
from collections.abc import Sequence

from grader.analysis.audit.findings import Findings, SourceLine
from grader.analysis.audit.slips import slips
from grader.analysis.audit.source_edits import Edit, EditableFile, Mutant
from grader.analysis.audit.tracing import Tracer
from grader.analysis.generation import Bench
from grader.model import PYTHON, Case

MOST_MUTANTS = 1500


def mutate(bench: Bench, cases: Sequence[Case], others: Sequence[Case], findings: Findings) -> list[Mutant]:
    """Notes in `findings` the lines that `cases` never reach. `others` add to the states that are seen."""
    sources = _sources(bench, findings)
    if not sources:
        return []
    edits: list[tuple[EditableFile, Edit]] = [(source, edit) for source in sources for edit in slips(source)]
    tracer = Tracer(bench, sources)
    traces = tracer.trace([*cases, *others])
    if None in traces[: len(cases)]:
        findings.notes.append(
            "The reference could not be watched at work, so its unreached lines are unknown."
        )
    else:
        unreached = tracer.unreached([trace for trace in traces[: len(cases)] if trace])
        findings.unreached = [SourceLine(source.name, line, source.line(line)) for source, line in unreached]
    edits += tracer.exceptions([trace for trace in traces if trace])
    if bench.reference.is_notebook and all(case.QUESTION != "input" for case in cases):
        shown = {source: _lines_that_only_show(source) for source in sources}
        edits = [(source, edit) for source, edit in edits if edit.line not in shown[source]]
    if len(edits) > MOST_MUTANTS:
        findings.notes.append(f"The reference has {len(edits)} mutants; an even sample of them was tried.")
    mutants = (source.mutant(edit) for source, edit in edits[:: len(edits) // MOST_MUTANTS + 1])
    distinct = {
        (each.file, each.line, each.after): each for each in mutants if each and each.after != each.before
    }
    return sorted(distinct.values(), key=lambda mutant: (mutant.file, mutant.line))


def _lines_that_only_show(source: EditableFile) -> set[int]:
    """A notebook tries its functions out between them, and no call can tell if that is changed."""
    return {
        line
        for node in source.tree.body
        if isinstance(node, ast.Try | ast.Expr)
        and not any(isinstance(part, ast.Store | ast.Attribute | ast.FunctionDef) for part in ast.walk(node))
        for line in range(node.lineno, (node.end_lineno or 0) + 1)
    }


def _sources(bench: Bench, findings: Findings) -> list[EditableFile]:
    reference = bench.reference
    if reference.language.id != PYTHON.id:
        findings.notes.append(
            f"The reference is in {reference.language.name}. Only Python has mutants and unreached lines."
        )
        return []
    sources = []
    for name in (name for name in reference.files if name.lower().endswith(".py")):
        try:
            sources.append(EditableFile(reference, name))
        except (SyntaxError, ValueError, RecursionError) as error:
            findings.notes.append(
                f"The grader's own Python cannot read {name}, so it has no mutants: {error}"
            )
    return sources
