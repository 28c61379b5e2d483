"""Chooses the pairs to compare in full, without looking at every pair."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from grader.analysis.similarity.scoring import Profile

PARTNERS = 12
"""How many others a program is compared with in full. Bounding it keeps the time linear."""
PROBES = 100
"""How many of a program's fingerprints are looked up to choose them."""


def likely_pairs(profiles: Sequence[Profile]) -> set[tuple[int, int]]:
    """Each program with those that share most of its rarest fingerprints."""
    holders: dict[int, list[int]] = defaultdict(list)
    for index, profile in enumerate(profiles):
        for fingerprint in profile.distinctive:
            holders[fingerprint].append(index)
    pairs = set()
    for index, profile in enumerate(profiles):
        lists = (holders[fingerprint] for fingerprint in dict.fromkeys(profile.fingerprints))
        partners = _most_met(sorted((found for found in lists if len(found) > 1), key=len)[:PROBES])
        pairs |= {(min(index, other), max(index, other)) for other in partners if other != index}
    return pairs


def _most_met(lists: Iterable[list[int]]) -> list[int]:
    votes: Counter[int] = Counter()
    for found in lists:
        # In a large ring everyone meets the same first few, which is enough to join them all.
        votes.update(found[: 4 * PARTNERS])
    return [index for index, _ in votes.most_common(PARTNERS + 1)]
