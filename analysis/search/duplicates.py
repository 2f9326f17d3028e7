"""Labels in a corpus that its voices contradict.

These are questions for a person. Removing speakers because they sound alike would inflate LRs.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from analysis.long_term import shared_band
from analysis.runtime import Runtime
from analysis.search.index import Index, best_system, enrol
from analysis.sources import Member

MIN_PAIRS = 10
LOWEST_LEVEL = 3.0
LEVEL_WITHOUT_PAIRS = 4.5
COPY_COSINE = 0.98
SPEAKERS_AT_ONCE = 100
MAX_DOUBTS = 500

Kind = Literal["copy", "mislabelled", "duplicate", "unlike"]
KINDS: dict[Kind, str] = {
    "copy": "The same audio twice",
    "mislabelled": "Sounds like another speaker",
    "duplicate": "One speaker under two names",
    "unlike": "Unlike the speaker's other recordings",
}


@dataclass(frozen=True)
class Entry:
    speaker: str
    recording: str
    sha256: str


@dataclass(frozen=True)
class Doubt:
    """Two recordings to listen to, and the score that raised the doubt."""

    kind: Kind
    first: Entry
    second: Entry
    score: float


@dataclass(frozen=True)
class LabelCheck:
    system: str
    recordings: int
    level: float
    found: int
    doubts: list[Doubt]
    left_out: list[str]


def check_labels(members: Sequence[Member], runtime: Runtime) -> LabelCheck:
    band_hz = shared_band([], [member.source for member in members], runtime)
    index = enrol(members, best_system(runtime), band_hz, runtime)
    runtime.progress("Comparing every speaker with every other", 0.0)
    found = doubts(index)
    level = same_speaker_level(index)
    count = len(index.members)
    return LabelCheck(index.system, count, level, len(found), found[:MAX_DOUBTS], index.left_out)


def same_speaker_level(index: Index) -> float:
    """A little under what three in four of the same-speaker pairs in this corpus score."""
    pairs = [
        (one, other)
        for rows in _rows_by_speaker(index)[:300]
        for one, other in combinations(rows[:3], 2)
        if index.members[one].session != index.members[other].session
    ]
    if len(pairs) < MIN_PAIRS:
        return LEVEL_WITHOUT_PAIRS
    first, second = np.transpose(pairs)
    scores = index.scores(index.vectors[first])[range(len(pairs)), second]
    return max(LOWEST_LEVEL, 0.8 * float(np.quantile(scores, 0.25)))


def doubts(index: Index) -> list[Doubt]:
    """The surest kinds first."""
    level, groups = same_speaker_level(index), _rows_by_speaker(index)
    order, sizes = np.concatenate(groups), np.array([len(rows) for rows in groups])
    entries = [Entry(m.speaker, m.source.name, m.source.sha256) for m in index.members]
    found: dict[frozenset[object], Doubt] = {}

    def raise_doubt(kind: Kind, one: int, other: int, score: float) -> None:
        doubt = Doubt(kind, entries[one], entries[other], float(score))
        found.setdefault(frozenset((one, other)), doubt)

    for speaker, scores in _scores_by_speaker(index, groups):
        rows = groups[speaker]
        means = np.add.reduceat(scores[:, order], sizes.cumsum() - sizes, axis=1) / sizes
        means[:, speaker] = -np.inf
        scores[range(len(rows)), rows] = -np.inf
        for row, twin, score in zip(rows, scores.argmax(axis=1), scores.max(axis=1), strict=True):
            if index.vectors[row] @ index.vectors[twin] > COPY_COSINE:
                raise_doubt("copy", row, twin, score)
        overall = means.mean(axis=0)
        for other in np.flatnonzero(overall >= level):
            if other > speaker:
                raise_doubt("duplicate", rows[0], groups[other][0], overall[other])
        if len(rows) == 1:
            continue
        own, rival = scores[:, rows].max(axis=1), means.max(axis=1)
        strays = (rival >= 0.9 * level) & (own < 0.65 * rival)
        for place in np.flatnonzero(strays):
            raise_doubt("mislabelled", rows[place], groups[means[place].argmax()][0], rival[place])
        if not strays.any():
            for place in np.flatnonzero(own < 0.35 * level):
                raise_doubt("unlike", rows[place], rows[place - 1], own[place])
    return sorted(found.values(), key=lambda doubt: (list(KINDS).index(doubt.kind), -doubt.score))


def _rows_by_speaker(index: Index) -> list[list[int]]:
    rows = defaultdict(list)
    for row, member in enumerate(index.members):
        rows[member.speaker].append(row)
    return list(rows.values())


def _scores_by_speaker(index: Index, groups: list[list[int]]) -> Iterator[tuple[int, np.ndarray]]:
    """Each speaker's recordings against all, never holding the whole square."""
    for start in range(0, len(groups), SPEAKERS_AT_ONCE):
        batch = groups[start : start + SPEAKERS_AT_ONCE]
        scores = index.scores(index.vectors[np.concatenate(batch)])
        yield from enumerate(np.split(scores, np.cumsum([len(rows) for rows in batch])[:-1]), start)
