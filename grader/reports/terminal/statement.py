"""An exercise as `grader show` prints it."""

from collections.abc import Sequence

from markdown_it import MarkdownIt

from grader.base import Catalogue, Figure, Message, say, verbatim
from grader.kinds import kind_of
from grader.model import Exercise
from grader.reports.common import LEVELS, given_panels, in_teaching_order, rule_sentences
from grader.reports.terminal.explanation import INDENT, panel_lines, sentence_lines
from grader.reports.terminal.style import Style
from grader.reports.terminal.text_layout import flow, pad, width_of, wrap


def render_contents(exercises: Sequence[Exercise], catalogue: Catalogue, style: Style) -> str:
    exercises = in_teaching_order(exercises)
    ids = [style.safe_line(exercise.id) for exercise in exercises]
    width = min(max(map(width_of, ids)), style.width // 2)
    lines = []
    chapter = ""
    for id, exercise in zip(ids, exercises, strict=True):
        if exercise.chapter != chapter:
            chapter = exercise.chapter
            lines += ["", style.paint(style.safe_line(chapter), "bold")]
        lines += wrap(style.safe_line(exercise.title), style.width, f"{INDENT}{pad(id, width)}  ")
    hint = say("To read one, type: grader show {name}", name=exercises[0].id)
    return "\n".join([*lines, "", style.safe(hint.render(catalogue))]).strip("\n")


def render_statement(exercise: Exercise, catalogue: Catalogue, style: Style) -> str:
    """`exercise` is the students' view; its first case is the example."""
    title = f"{exercise.title} ({exercise.id})" if exercise.title else exercise.id
    level = LEVELS.get(exercise.difficulty, verbatim(exercise.difficulty)).render(catalogue)
    facts = ", ".join(filter(None, (exercise.chapter, level, *exercise.tags)))
    parts = [
        [style.paint(style.safe_line(title), "bold"), *_prose(facts, style)],
        _prose(exercise.statement, style),
    ]
    example = [
        panel
        for case in exercise.cases[:1]
        for panel in (*given_panels(exercise, case), *kind_of(case).answer_panels(case))
    ]
    sections = [
        (say("Constraints"), _prose(exercise.constraints, style, INDENT)),
        (say("Notes"), _prose(exercise.notes, style, INDENT)),
        (say("Pictures"), [INDENT + style.safe_line(path) for path in exercise.pictures]),
        (say("Example"), panel_lines(example, catalogue, style)),
        (say("Rules"), sentence_lines(_rules(exercise), catalogue, style)),
    ]
    for heading, lines in sections:
        if lines:
            parts.append([style.paint(style.safe(heading.render(catalogue)), "bold"), *lines])
    return "\n\n".join("\n".join(part) for part in parts if part)


def _prose(markdown: str, style: Style, margin: str = "") -> list[str]:
    """Markdown reads well as it is. Lines that are too long are wrapped, unless they are code or a table."""
    lines = []
    is_code = False
    for line in _unwrapped(markdown.strip("\n")):
        line = style.safe(line.expandtabs(4))
        if line.lstrip().startswith("```"):
            is_code = not is_code
        elif is_code:
            lines.append(margin + INDENT * 2 + line)
        elif line.startswith(("    ", "|")) or width_of(margin + line) <= style.width:
            lines.append((margin + line).rstrip())
        else:
            indent = margin + " " * (len(line) - len(line.lstrip()))
            hanging = indent + INDENT * line.lstrip().startswith(("- ", "* "))
            lines += flow(line.split(), style.width, indent, hanging)
    return lines


def _unwrapped(markdown: str) -> list[str]:
    """Each paragraph as one line: its author's line ends suit another width."""
    lines = markdown.splitlines()
    tokens = MarkdownIt().enable("table").parse("\n".join(lines))
    paragraphs = [token.map for token in tokens if token.type == "paragraph_open" and token.map]
    for start, end in reversed(paragraphs):
        for index in range(end - 1, start, -1):
            is_ended = lines[index - 1].endswith(("  ", "\\", "$$"))
            if not is_ended and not lines[index].lstrip().startswith((">", "$$")):
                lines[index - 1] += " " + lines.pop(index).lstrip()
    return lines


def _rules(exercise: Exercise) -> list[Message]:
    time, memory = Figure(f"{exercise.limits.time:g}"), exercise.limits.memory
    rules = [say("Limits for each case: {time} s and {memory} MiB.", time=time, memory=memory)]
    if exercise.languages:
        rules.append(say("Languages: {names}", names=", ".join(exercise.languages)))
    return rules + rule_sentences(exercise)
