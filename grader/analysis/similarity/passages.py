"""Which lines of one program answer to which lines of the other."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from grader.analysis.similarity.fingerprints import RUN, Fingerprinted, TokenisedFile
from grader.analysis.similarity.leads import Work

PLACES_TRIED = 8
"""A program that repeats one line a thousand times must not take a million steps."""
LONGEST_BRIDGE = 3 * RUN
"""A common line or two within a passage does not cut it in half."""


class Place(NamedTuple):
    file: str
    line: int


class Lines(NamedTuple):
    file: str
    first: int
    last: int


class Passage(NamedTuple):
    a: list[Lines]
    b: list[Lines]
    """More than one where the passage runs on into the next file."""
    twins: list[tuple[Place, Place]]
    """In order, the lines that begin with the same token of the passage."""


def matching_passages(a: Work, b: Work) -> Iterator[Passage]:
    """In the order of `a`. Each begins and ends with code that is neither given nor most of the class's."""
    ours, theirs = a.document.fingerprints, b.document.fingerprints
    places: dict[int, list[int]] = defaultdict(list)
    for position, fingerprint in enumerate(theirs):
        if fingerprint in a.profile.distinctive:
            places[fingerprint].append(position)

    def length(start: int, other: int) -> int:
        last = 0
        for step in range(min(len(ours) - start, len(theirs) - other)):
            if ours[start + step] != theirs[other + step] or step > last + LONGEST_BRIDGE:
                break
            if ours[start + step] in places:
                last = step
        return last + RUN

    start = 0
    while start < len(ours):
        if ours[start] in places:
            count, earliest = max((length(start, p), -p) for p in places[ours[start]][:PLACES_TRIED])
            here, there = _line_starts(a.document, start, count), _line_starts(b.document, -earliest, count)
            twins = [(place, there[step]) for step, place in here.items() if step in there]
            yield Passage(_lines(a.document, start, count), _lines(b.document, -earliest, count), twins)
            start += count
        else:
            start += 1


def _tokens_by_file(document: Fingerprinted, start: int, count: int) -> Iterator[tuple[TokenisedFile, range]]:
    file_ends = [file.first_token for file in document.files[1:]] + [len(document.spans)]
    for file, file_end in zip(document.files, file_ends, strict=True):
        if tokens := range(max(start, file.first_token), min(start + count, file_end)):
            yield file, tokens


def _lines(document: Fingerprinted, start: int, count: int) -> list[Lines]:
    found = []
    for file, tokens in _tokens_by_file(document, start, count):
        offsets = document.spans[tokens[0]][0], document.spans[tokens[-1]][1] - 1
        found.append(Lines(file.name, *(file.text.count("\n", 0, offset) + 1 for offset in offsets)))
    return found


def _line_starts(document: Fingerprinted, start: int, count: int) -> dict[int, Place]:
    """By the step within the passage, each token that is the first of the passage on its line."""
    starts: dict[Place, int] = {}
    for file, tokens in _tokens_by_file(document, start, count):
        line, counted = 1, 0
        for token in tokens:
            offset = document.spans[token][0]
            line, counted = line + file.text.count("\n", counted, offset), offset
            starts.setdefault(Place(file.name, line), token - start)
    return {step: place for place, step in starts.items()}
