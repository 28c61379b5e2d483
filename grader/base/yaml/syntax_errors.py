"""Says in plain words why the YAML parser gave up."""

import re

from grader.base.yaml.nodes import YamlFile

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_USE_BLOCK = "write `|` after the colon and indent the text below"


def report_syntax_error(source: YamlFile, error: Exception) -> None:
    mark = getattr(error, "problem_mark", None)
    if mark is None:
        _report_unprintable(source, error)
        return
    row = min(mark.line, len(source.lines) - 1)
    if _report_indentation(source, row):
        return
    problem, context = getattr(error, "problem", "") or "", getattr(error, "context", "") or ""
    opening = getattr(error, "context_mark", None)
    if (
        opening
        and any(word in context for word in ("quoted", "flow", "simple key"))
        and "escape" not in problem
    ):
        row = min(opening.line, row)
    source.report(row + 1, f"{_advice(source.lines, row, problem, context)} (YAML: {problem}.)")


def _report_unprintable(source: YamlFile, error: Exception) -> None:
    for number, line in enumerate(source.lines, 1):
        if found := _UNPRINTABLE.search(line):
            code = ord(found[0])
            advice = f'Remove it, or write it as "\\u{code:04x}" in double quotes.'
            source.report(number, f"YAML does not allow the character U+{code:04X}. {advice}")
            return
        if found := re.search(r"\\u[dD][89a-fA-F]\w\w", line):
            source.report(number, f"the escape {found[0]} is half a character. Type the character itself.")
            return
    source.report(None, f"this is not YAML: {error}")


def _report_indentation(source: YamlFile, row: int) -> bool:
    """If the line is indented with anything but spaces, reports every line like it."""
    for character, name in (("\t", "a tab"), ("\xa0", "a no-break space")):
        rows = [n for n, line in enumerate(source.lines) if re.match(f"[ -]*{character}", line)]
        if row in rows:
            for n in rows[rows.index(row) :][:20]:
                source.report(n + 1, f"this line is indented with {name}. YAML allows only plain spaces.")
            return True
    return False


def _advice(lines: list[str], row: int, problem: str, context: str) -> str:
    line = lines[row]
    value = line.partition(": ")[2].strip()
    if "escape" in problem or "hexdecimal" in problem:
        return "a backslash in double quotes starts an escape. Double it, or use single quotes."
    if line.startswith("```"):
        return "this is a Markdown code fence, not YAML. Remove it, and the one that closes it."
    if any(":\xa0" in text for text in lines[max(row - 1, 0) : row + 1]):
        return "a no-break space follows the colon, here or on the line above. Type a plain space."
    if "nesting" in problem:
        return "values are nested too deeply."
    if "quoted" in context:
        return "the quote that opens here is never closed."
    if "flow" in context:
        return "the bracket that opens here is not closed as YAML expects. If it is text, put it in quotes."
    if row and lines[row - 1].lstrip().startswith("#") and ":" not in line:
        return f"YAML took the `#` on the line above for a comment. For several lines of text, {_USE_BLOCK}."
    if re.match(r"[ -]*\w+:\S", line) or (row and re.match(r"[ -]*\w+:[^\s/]", lines[row - 1])):
        return "a key needs a space after its colon, here or on the line above."
    if value[:1] in set("*&!%@`-?|>,[]{}'\"") and value not in ("|", ">", "|-", "|+"):
        return (
            f"YAML gives a meaning to the {value[0]} that starts this value. Quote it all, or {_USE_BLOCK}."
        )
    if ": " in value or value.endswith(":"):
        return f"this value holds a colon. Put it in quotes, or {_USE_BLOCK}."
    if ":" not in line:
        return (
            "this line is neither a `key: value` nor part of a text. Text goes below `key: |`, indented; "
            "if its first line is indented more than the rest, write `key: |2`."
        )
    return "this line's indentation does not fit. Keys that belong together must start in the same column."
