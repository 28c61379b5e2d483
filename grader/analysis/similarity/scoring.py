"""How alike programs are, with each token weighed by how few students wrote it."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, compress
from typing import NamedTuple

from grader.analysis.similarity.fingerprints import RUN

CROWD = 5
"""Fewer students than this are never "most of the class": they may be the copiers."""
LEAST_WEIGHT = 20
"""Honest programs often agree on this many tokens."""


class Profile(NamedTuple):
    fingerprints: Sequence[int]
    distinctive: frozenset[int]
    """Neither in the starter nor in most of the class."""
    weight_before: Sequence[float]
    """The summed weight of the tokens before each one, and lastly of all."""
    unprompted_tokens: int
    """How many are not the starter's."""

    @property
    def weight(self) -> float:
        return self.weight_before[-1]


def weigh_class(programs: Sequence[Sequence[int]], starter: Collection[int]) -> list[Profile]:
    authors = Counter(fingerprint for program in programs for fingerprint in set(program))
    by_count = [_rarity(count, len(programs)) for count in range(len(programs) + 1)]
    profiles = []
    for program in programs:
        weights = [0.0 if f in starter else by_count[authors[f]] for f in program]
        # A token weighs as the commonest run that holds it, or the edges of given code would count.
        padded = [1.0] * (RUN - 1) + weights + [1.0] * (RUN - 1) if weights else []
        token_weights = list(map(min, *(padded[offset:] for offset in range(RUN))))
        distinctive = frozenset(compress(program, weights))
        given = sum(end - start for start, end in covered(program, starter)) if starter else 0
        weight_before = list(accumulate(token_weights, initial=0.0))
        profiles.append(Profile(program, distinctive, weight_before, len(token_weights) - given))
    return profiles


def _rarity(authors: int, class_size: int) -> float:
    """1 for what only a pair wrote, falling to 0 for what most of the class wrote."""
    if authors <= 2:
        return 1.0
    if authors >= CROWD and authors > class_size / 2:
        return 0.0
    size = max(class_size, 4 * CROWD)
    return math.log(size / authors) / math.log(size / 2)


def covered(fingerprints: Sequence[int], wanted: Collection[int]) -> Iterator[tuple[int, int]]:
    """The stretches of tokens that lie under wanted fingerprints."""
    marks = bytes(map(wanted.__contains__, fingerprints))
    for stretch in re.finditer(rb"\x01+(?:\x00{1,%d}\x01+)*" % (RUN - 1), marks):
        yield stretch.start(), stretch.end() - 1 + RUN


def similarity(a: Profile, b: Profile, least: float) -> float | None:
    """The share of the lighter program that is also in the other, so that padding hides nothing."""
    lighter = min(a.weight, b.weight)
    share = 1.0
    for own, other in ((a, b), (b, a)):
        before = own.weight_before
        shared = sum(
            before[end] - before[start] for start, end in covered(own.fingerprints, other.distinctive)
        )
        share = min(share, round(shared / lighter, 2))
        if shared < LEAST_WEIGHT or share < least:
            return None
    return share
