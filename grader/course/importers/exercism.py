"""Exercism's Python track, or one exercise of it: `.meta/config.json` says what each file is."""

import json
import posixpath
import re
from dataclasses import replace

from grader.course.importers.source import Conversion, ImportSource, NotImportable, join
from grader.course.importers.suites import holds_tests, statement_of, suite_conversion
from grader.model import Program

_CONFIG = ".meta/config.json"
_DOCUMENTS = ("introduction.md", "introduction.append.md", "instructions.md", "instructions.append.md")


def find(source: ImportSource) -> list[str]:
    folders = dict.fromkeys(map(posixpath.dirname, source.paths))
    # A concept's page has such a file too, which names no files.
    return [f for f in folders if source.has(join(f, _CONFIG)) and '"files"' in source.text(join(f, _CONFIG))]


def convert(source: ImportSource, home: str) -> list[Conversion]:
    try:
        named = json.loads(source.text(join(home, _CONFIG)))["files"]
        stubs, tests, examples, exemplars, editor = (
            [posixpath.normpath(name) for name in named.get(key, ())]
            for key in ("solution", "test", "example", "exemplar", "editor")
        )
    except (ValueError, RecursionError, KeyError, TypeError, AttributeError) as error:
        raise NotImportable(f"{_CONFIG} is not laid out as Exercism's are ({error!r})") from error
    if len(stubs) != 1 or not stubs[0].endswith(".py"):
        raise NotImportable("its solution is not one Python file")
    stub, slug = stubs[0], source.folder_name(home)
    # Not every helper is listed.
    beside = [name for name, is_folder in source.storage.listing(home).items() if not is_folder]
    given = [*tests, *editor, *(name for name in beside if not name.endswith((".md", ".ini")))]
    files = {name: source.read(join(home, name)) for name in given if name not in (stub, *examples)}
    suites = {
        name: files.pop(name) for name in dict.fromkeys(tests) if holds_tests(source.text(join(home, name)))
    }
    conversion = suite_conversion(home or source.name, slug, stub.removesuffix(".py"), suites, files)
    documents = (join(home, ".docs", name) for name in _DOCUMENTS)
    conversion.exercise = replace(
        conversion.exercise,
        title=slug.replace("-", " ").title(),
        statement=statement_of(*(_plain(source.text(path)) for path in documents if source.has(path))),
        starter=source.program(join(home, stub)) if source.has(join(home, stub)) else None,
    )
    for path in (join(home, name) for name in (*examples, *exemplars)):
        if source.has(path):
            example = source.program(path)
            conversion.solutions[path] = Program(example.language, stub, {stub: example.source})
    if source.has(join(home, ".docs/hints.md")):
        conversion.notes.append("Not carried over: .docs/hints.md.")
    return [conversion]


def _plain(markdown: str) -> str:
    """Exercism fences its notes like code."""
    return re.sub(
        r"(?ms)^([~`]{3,}) ?exercism/(\w+)[ \t]*\n(.*?)^\1[ \t]*$",
        lambda note: f"**{note[2].title()}**\n\n{note[3]}",
        markdown.replace("# Instructions append\n", ""),
    )
