"""Java ties file names to class names; students and LMS downloads do not."""

import posixpath
import re
from collections.abc import Iterator, Mapping

# Unclosed comments and literals match too, which keeps the scan linear.
TOKEN = re.compile(
    r"//[^\n]*|/\*.*?(?:\*/|\Z)"
    r'|"""(?:\\.|[^\\])*?(?:"""|\\?\Z)'
    r'|"(?:\\.|[^"\\\n])*"?'
    r"|'(?:\\.|[^'\\\n])*'?"
    r"|([\w$]+|[{};.(])",
    re.DOTALL,
)
TYPE_KEYWORDS = ("class", "interface", "enum", "record")


def words_of(source: bytes) -> list[str]:
    return [word for word in TOKEN.findall(source.decode(errors="replace")) if word]


def walk(words: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Each word's position, with the names of the blocks around it ("" for one that is no type)."""
    blocks: list[str] = []
    declared = ""
    for position, word in enumerate(words):
        if word == "{":
            blocks.append(declared)
        elif word == "}":
            del blocks[-1:]
        if word in "{};":
            declared = ""
        elif position > 0 and words[position - 1] in TYPE_KEYWORDS and word not in ".(":
            declared = declared or word
        yield position, blocks


def public_type(source: bytes) -> str | None:
    words = words_of(source)
    is_public = False
    for position, blocks in walk(words):
        word = words[position]
        is_public = not blocks and word not in "};" and (is_public or word == "public")
        if is_public and words[position - 1] in TYPE_KEYWORDS:
            return word
    return None


def with_proper_names(files: Mapping[str, bytes]) -> dict[str, bytes]:
    renamed = dict(files)
    for name, source in files.items():
        if name.lower().endswith(".java") and (wanted := public_type(source)):
            proper = posixpath.join(posixpath.dirname(name), f"{wanted}.java")
            if proper not in renamed and len(wanted.encode()) < 200:
                renamed[proper] = renamed.pop(name)
    return renamed


def main_class(entry: str, source: bytes) -> str:
    words = words_of(source)
    package = ""
    if words[:1] == ["package"] and ";" in words:
        package = "".join(words[1 : words.index(";")]) + "."
    with_main = [
        "$".join(blocks)
        for position, blocks in walk(words)
        if words[position : position + 3] == ["void", "main", "("] and blocks and all(blocks)
    ]
    public = public_type(source)
    if public and (public in with_main or not with_main):
        return package + public
    return package + (with_main[0] if with_main else posixpath.basename(entry).rpartition(".")[0])
