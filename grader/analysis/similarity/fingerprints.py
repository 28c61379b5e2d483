"""A program as the fingerprints of its runs of tokens."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

from grader.analysis.similarity.tokens import Token, tokenise
from grader.model import Program

RUN = 10
"""Tokens under one fingerprint: about a line and a half."""


class TokenisedFile(NamedTuple):
    name: str
    text: str
    first_token: int


class Fingerprinted(NamedTuple):
    files: tuple[TokenisedFile, ...]
    spans: Sequence[tuple[int, int]]
    """Where each token stands in its file's text."""
    fingerprints: Sequence[int]
    """Of the run that starts at each token."""


def fingerprint_program(program: Program) -> Fingerprinted:
    files: list[TokenisedFile] = []
    tokens: list[Token] = []
    for name in sorted(program.source_names):
        text = program.files[name].decode(errors="replace").replace("\r\n", "\n").replace("\r", "\n")
        files.append(TokenisedFile(name, text, len(tokens)))
        tokens += tokenise(text, program.language)
    return Fingerprinted(tuple(files), [span for _, _, span in tokens], _fingerprints(tokens))


def _fingerprints(tokens: Sequence[Token]) -> list[int]:
    """A name counts as the distance to its last use within the run.

    So `a = a + b` equals `x = x + y` but not `x = y + z`, whatever stands before or after.
    """
    last_use: dict[str, int] = {}
    literals = {
        word: RUN + 1 + zlib.crc32(word.encode(errors="replace")) for word in {token[0] for token in tokens}
    }
    codes = []
    for position, (word, is_name, _) in enumerate(tokens):
        if is_name:
            distance = position - last_use.get(word, -RUN)
            codes.append(distance if distance < RUN else RUN)
            last_use[word] = position
        else:
            codes.append(literals[word])
    columns = [[RUN if offset < code < RUN else code for code in codes[offset:]] for offset in range(RUN)]
    return list(map(hash, zip(*columns, strict=False)))
