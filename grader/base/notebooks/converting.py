"""Makes a script of a notebook's code cells, line for line, so that an error's place can be told.

IPython's own transformer would bring a dozen packages, and turns `%time x = f()` into a string that no
rule could read.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from grader.base.notebook_scripts import CELL_MARK, HEADER
from grader.base.notebooks.cells import Cell, read_cells

_RUN_THEIR_BODY = ("time", "prun", "capture", "python", "python3", "px")
_TARGET = r"[\w.,*()\[\]'\" \t]+=[ \t]*"
_ESCAPE = re.compile(rf"(?P<indent>[ \t]*)(?P<target>{_TARGET})?(?P<command>[%!](?:\\\n|.)*)")
_HELP = re.compile(
    r"(?P<indent>[ \t]*)(?P<target>)(?P<command>\?.*|[\w.*\[\]()]+ ?\?\??[ \t]*$)", re.MULTILINE
)
# Alone in a cell, these work without their `%`.
_BARE_MAGIC = r"(?:pip3?|conda|cd|ls|cat|mkdir|run|matplotlib|time|timeit) +[^\s=(].*|ls|pwd|whos?"
_PIECE = re.compile(
    r"""#.*|\\\n|\"\"\"(?:\\[\s\S]|[^\\])*?(?:\"\"\"|\\?\Z)|'''(?:\\[\s\S]|[^\\])*?(?:'''|\\?\Z)"""
    r"""|"(?:\\[\s\S]|[^"\\\n])*"?|'(?:\\[\s\S]|[^'\\\n])*'?|[][(){}\n]"""
)


def script_of(cells: Sequence[Cell], module: str = "") -> bytes:
    """`module` is the script's own name, without `.py`."""
    code = [cell for cell in cells if cell.kind == "code" and cell.source.strip()]
    counts = Counter(cell.execution_count for cell in code)
    pieces = [f"{HEADER}\n"]
    for cell in code:
        # Editors show this number beside the cell.
        label = f" (In [{cell.execution_count}])" * bool(
            cell.execution_count and counts[cell.execution_count] == 1
        )
        order, text = _converted(cell.source.replace(CELL_MARK, CELL_MARK.replace(" ", "  ")), module)
        text = text.removesuffix("\n")
        pieces.append(f"{CELL_MARK}{cell.number}{label}{order and ': '}{order}\n{text}\n")
    return "".join(pieces).encode()


def notebook_script(data: bytes, name: str) -> bytes:
    """Of a file as it was saved. Raises `Refused`."""
    return script_of(read_cells(data, name), re.split(r"[ .(]", posixpath.basename(name))[0])


def _converted(source: str, module: str) -> tuple[str, str]:
    """The cell magic that the harness must carry out, if any, and the cell as Python."""
    magic = re.match(r"((?:\s*\n)?)[ \t]*%%(\w*|!)(.*)\n?", source)
    if not magic:
        return "", _python(source, module)
    head, body = magic[1] + _commented(magic[0][len(magic[1]) :]), source[magic.end() :]
    words = re.findall(r"""["']?((?<=["'])[^"']+|[^\s"']+)["']?""", magic[3])
    names = [word for word in words if not word.startswith("-")]
    if magic[2] in ("writefile", "file") and names:
        if names[0] == f"{module}.py":  # The notebook is only the program's editor.
            return "", head + body
        appends = "-a" in words or "--append" in words
        return f"%%{'append' if appends else 'write'}file {names[0]}", head + body
    if magic[2] not in _RUN_THEIR_BODY:
        return "", head + _commented(body)
    order, text = _converted(body, module)
    return order or (" ".join(["%%capture", *names[:1]]) if magic[2] == "capture" else ""), head + text


def _python(source: str, module: str) -> str:
    # IPython forgives what was pasted with its prompts, or with an indent.
    if re.match(r"\s*>>> ", source):
        source = re.sub(r"(?m)^[ \t]*(>>>|\.\.\.)( |$)", "", source)
    if indent := re.match(r"(?:[ \t]*\n)*([ \t]+)[^\s#]", source):
        source = re.sub(rf"(?m)^{indent[1]}", "", source)
    if re.fullmatch(_BARE_MAGIC, source.strip()):
        source = source.replace(source.strip(), f"%{source.strip()}")
    return "".join(_statements(source, module))


def _statements(source: str, module: str) -> Iterator[str]:
    """A magic can stand only where a statement begins."""
    at = 0
    while at < len(source):
        found = _ESCAPE.match(source, at) or _HELP.match(source, at)
        if found and _ends_statement(found["target"] or ""):
            timed = re.match(r"%(?:time|prun)[ \t]+(?=[^\s%!-])", found["command"])
            if timed:
                yield found["indent"] + (found["target"] or "")
                at = found.start("command") + timed.end()
            else:
                yield found["indent"] + _stand_in(found["indent"], found["target"], found["command"], module)
                yield source[found.end() : found.end() + 1]
                at = found.end() + 1
                continue
        end = _statement_end(source, at)
        yield source[at:end]
        at = end


def _ends_statement(text: str) -> bool:
    return _statement_end(f"{text}\n\n", 0) == len(text) + 1 and not (
        text.count("'") % 2 or text.count('"') % 2
    )


def _statement_end(source: str, start: int) -> int:
    depth = 0
    for piece in _PIECE.finditer(source, start):
        depth += (piece[0] in ("(", "[", "{")) - (piece[0] in (")", "]", "}"))
        if piece[0] == "\n" and depth <= 0:
            return piece.end()
    return len(source)


def _stand_in(indent: str, target: str | None, command: str, module: str) -> str:
    """Python that takes the command's place, with the command as its comment."""
    code = "pass" if indent else ""
    if target:
        code = f"{target}[]"
    elif command.startswith("%pylab"):
        code = "import numpy, matplotlib, numpy as np, matplotlib.pyplot as plt; from pylab import *"
    elif setting := re.fullmatch(r"%(?:set_)?env +(\w+)[ =]+(.*)", command):
        code = f"__import__('os').environ[{setting[1]!r}] = {setting[2].strip()!r}"
    elif folder := re.fullmatch(r"[%!]mkdir +(?:-p +)?(\w[\w./-]*) *", command):
        code = f"__import__('os').makedirs({folder[1]!r}, exist_ok=True)"
    elif run := re.match(r"""%run +(?:-\w +)*["']?([\w./]+)""", command):
        name = posixpath.basename(run[1]).partition(".")[0]
        code = f"from {name} import *" if name.isidentifier() and name != module else code
    return f"{code}  {_commented(command)}".lstrip()


def _commented(text: str) -> str:
    return re.sub(r"(?m)^(?=.)", "# ", text)
