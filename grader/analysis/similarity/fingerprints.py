"""A program as the fingerprints of its runs of tokens."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from typing import NamedTuple

from grader.analysis.similarity.tokens import Token, tokenise
from grader.judging.text_files import decode_text
from grader.model.program import Program

RUN = 10
"""Tokens under one fingerprint: about a line and a half."""
HEADERS = (".h", ".hh", ".hpp")


class SourceFile(NamedTuple):
    name: str
    text: str
    first_token: int


class Document(NamedTuple):
    files: tuple[SourceFile, ...]
    spans: Sequence[tuple[int, int]]
    """Where each token stands in its file's text."""
    fingerprints: Sequence[int]
    """Of the run that starts at each token."""


def read_document(program: Program, legacy_encoding: str) -> Document:
    files: list[SourceFile] = []
    tokens: list[Token] = []
    for name, data in sorted(program.files.items()):
        if name == program.entry or name.lower().endswith(program.language.extensions + HEADERS):
            text = decode_text(data, legacy_encoding).text.replace("\r\n", "\n").replace("\r", "\n")
            files.append(SourceFile(name, text, len(tokens)))
            tokens += tokenise(text, program.language)
    return Document(tuple(files), [token[2:] for token in tokens], _fingerprints(tokens))


def _fingerprints(tokens: Sequence[Token]) -> list[int]:
    """A name counts as the distance to its last use within the run.

    So `a = a + b` equals `x = x + y` but not `x = y + z`, whatever stands before or after.
    """
    last_use: dict[str, int] = {}
    codes = []
    for position, token in enumerate(tokens):
        if token.is_name:
            codes.append(min(position - last_use.get(token.text, -RUN), RUN))
            last_use[token.text] = position
        else:
            codes.append(RUN + 1 + zlib.crc32(token.text.encode(errors="replace")))
    columns = [[RUN if offset < code < RUN else code for code in codes[offset:]] for offset in range(RUN)]
    return list(map(hash, zip(*columns, strict=False)))
