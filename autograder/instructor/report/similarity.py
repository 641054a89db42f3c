"""Find the submissions whose code is alike, without comparing every pair.

`python -m benchmarks.similarity` measures what the thresholds let through.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from scipy.cluster.hierarchy import DisjointSet

Fingerprints = dict[str, set[int]]  # of one submission, by exercise

REFERENCE = 0
EXERCISE_SHARE = 0.7  # of the shorter version's fingerprints, for an exercise to match
EXERCISE_LEAST = 20  # shared fingerprints, for an exercise to match
PAIR_SHARE = 0.2  # of the reference's fingerprints, for a pair to be listed
PAIR_LEAST = 100  # shared fingerprints, for a pair to be listed
_NEAR_IDENTICAL = 0.8  # of all the fingerprints of either
_LONG = 300  # shared fingerprints, for near-identical submissions to be listed regardless
_FEW = 4  # what no more submissions hold is never common, however small the class
_CANDIDATES = 5  # with which a submission is compared exercise by exercise


@dataclass
class Pair:
    """Two submissions, and what their matching exercises share.

    The reference is number `REFERENCE`, and the students follow in order.
    """

    first: int
    second: int
    shared: Fingerprints

    @property
    def evidence(self) -> int:
        return size(self.shared)


@dataclass
class Findings:
    """Attributes:
    groups: Each as the strongest pairs that link its members, with the strongest first.
    commonplace: Those who resemble another only in what much of the class writes.
    """

    groups: list[list[Pair]]
    commonplace: list[int]


def size(fingerprints: Fingerprints) -> int:
    return sum(map(len, fingerprints.values()))


def enough_evidence(reference: Fingerprints) -> float:
    """What a pair must share. The longer a chapter is, the more is alike by chance."""
    return max(PAIR_LEAST, PAIR_SHARE * size(reference))


def matching(
    ours: Fingerprints, theirs: Fingerprints, common: Collection[int] = ()
) -> Fingerprints:
    """The uncommon fingerprints that are shared, in each exercise that matches."""
    found = {}
    for name in filter(theirs.__contains__, ours):
        shared = ours[name] & theirs[name]
        if len(shared) >= EXERCISE_SHARE * min(len(ours[name]), len(theirs[name])):
            telling = {each for each in shared if each not in common}
            if len(telling) >= EXERCISE_LEAST:
                found[name] = telling
    return found


def find_similar(reference: Fingerprints, students: Sequence[Fingerprints]) -> Findings:
    submissions, enough = [reference, *students], enough_evidence(reference)
    whole = [set(chain.from_iterable(each.values())) for each in submissions]
    twins, holders = _near_identical(whole)
    # Near-identical submissions count once, or a widely shared file would pass as common.
    most = max(_FEW, math.isqrt(sum(map(bool, whole)) - len(twins)))
    common = {each for each, found in holders.items() if len(found) > most}
    pairs = []
    for index, own in enumerate(whole):
        counts = _count_holders(own - common, holders)
        del counts[index]
        for other, count in sorted(counts.items(), key=lambda c: (-c[1], c[0]))[:_CANDIDATES]:
            if count >= enough:
                shared = matching(submissions[index], submissions[other], common)
                pairs.append(Pair(min(index, other), max(index, other), shared))
    pairs = [pair for pair in pairs if pair.evidence >= enough]
    # Each piece of a long file may be common, and the whole of it still be no coincidence.
    copies = (Pair(a, b, matching(submissions[a], submissions[b])) for b, a in twins.items())
    pairs += [pair for pair in copies if pair.evidence >= _LONG]

    alike = [*twins.items(), *((REFERENCE, index) for index in range(1, len(submissions)))]
    resembling = [
        (a, b) for a, b in alike if size(matching(submissions[a], submissions[b])) >= enough
    ]
    commonplace = set(chain.from_iterable(resembling)) - {REFERENCE, *members(pairs)}
    return Findings(_linked(pairs), sorted(commonplace))


def members(pairs: Iterable[Pair]) -> list[int]:
    return sorted({index for pair in pairs for index in (pair.first, pair.second)})


def _near_identical(whole: list[set[int]]) -> tuple[dict[int, int], dict[int, list[int]]]:
    """The earlier twin of each that has one, and which of the others hold each fingerprint."""
    frequency = Counter(chain.from_iterable(whole))
    twins = {}
    holders: dict[int, list[int]] = defaultdict(list)
    for index, own in enumerate(whole):
        # A twin lacks few of any half, and the rarest half is the quickest to look up.
        rarest = sorted(own, key=frequency.__getitem__)[: len(own) // 2]
        least = len(rarest) - (1 - _NEAR_IDENTICAL) * len(own)
        counts = _count_holders(rarest, holders)
        for other in sorted(other for other, count in counts.items() if count >= least):
            if len(own & whole[other]) >= _NEAR_IDENTICAL * max(len(own), len(whole[other])):
                twins[index] = other
                break
        else:
            for each in own:
                holders[each].append(index)
    return twins, holders


def _count_holders(fingerprints: Iterable[int], holders: dict[int, list[int]]) -> Counter[int]:
    return Counter(chain.from_iterable(holders.get(each, ()) for each in fingerprints))


def _linked(pairs: list[Pair]) -> list[list[Pair]]:
    sets = DisjointSet(members(pairs))
    pairs = sorted(pairs, key=lambda pair: (-pair.evidence, pair.first, pair.second))
    links = [pair for pair in pairs if sets.merge(pair.first, pair.second)]
    groups = defaultdict(list)
    for pair in links:
        groups[sets[pair.first]].append(pair)
    return list(groups.values())
