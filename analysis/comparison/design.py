"""Which recordings meet in a trial, and which speakers are left out together.

Speakers are dealt into blocks. A trial's LR comes from models fitted without its speakers' two
blocks. That includes the calibration, whose own training scores come from models fitted without
those two blocks and the two of the trial being scored: four in all.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from analysis.cache import digest
from analysis.comparison.preparation import Prepared
from analysis.errors import Refusal
from analysis.sources import Source

BLOCKS = 8
Fold = tuple[int, ...]
PAIRS: list[Fold] = list(combinations(range(BLOCKS), 2))
LEAST_SPEAKERS = 20
MOST_TRIALS = 5_000_000
MOST_LEARNING_TRIALS = 30_000


@dataclass(frozen=True)
class Reference:
    """A prepared reference recording."""

    prepared: Prepared
    speaker: str
    session: str


@dataclass(frozen=True, eq=False)
class Design:
    """`enrolments` are the sets of known recordings that are pooled into one model, as indices
    into `known`. Trial `n` is `questioned[rows[n]]` against `enrolments[columns[n]]`."""

    questioned: list[Reference]
    known: list[Reference]
    enrolments: list[tuple[int, ...]]
    rows: np.ndarray
    columns: np.ndarray
    seed: int

    @cached_property
    def references(self) -> list[Reference]:
        return self.questioned + self.known

    @cached_property
    def names(self) -> list[str]:
        """The speakers, in an order that owes nothing to the manifest's or to their audio."""
        names = {reference.speaker for reference in self.references}
        return sorted(names, key=lambda name: digest([self.seed, name]))

    @cached_property
    def speakers(self) -> np.ndarray:
        """Each reference's speaker, as an index into `names`."""
        number = {name: index for index, name in enumerate(self.names)}
        return np.array([number[reference.speaker] for reference in self.references])

    @cached_property
    def pairs(self) -> np.ndarray:
        """The two speakers of each trial."""
        firsts = np.array([members[0] for members in self.enrolments]) + len(self.questioned)
        return np.c_[self.speakers[self.rows], self.speakers[firsts][self.columns]]

    @cached_property
    def same(self) -> np.ndarray:
        return self.pairs[:, 0] == self.pairs[:, 1]

    @cached_property
    def learning(self) -> np.ndarray:
        """The trials that calibrations learn from: all, unless there are very many."""
        return np.flatnonzero(_thinned(self.same, MOST_LEARNING_TRIALS, self.seed))

    @cached_property
    def key(self) -> str:
        listed = [[r.prepared.key, r.speaker, r.session] for r in self.references]
        return digest([listed, len(self.questioned), self.enrolments, len(self.rows), self.seed])

    @property
    def home(self) -> Source:
        """The recording in whose part of the cache this design's models and scores are kept."""
        return self.questioned[0].prepared.excerpt.parts[0]

    def blocks_of(self, speakers: Iterable[str]) -> set[int]:
        return {self.names.index(name) % BLOCKS for name in speakers if name in self.names}

    def outer_folds(self) -> Iterator[tuple[Fold, np.ndarray]]:
        """Each pair of blocks, and the trials that are scored with it left out."""
        return _folds(self.pairs % BLOCKS, ())

    def inner_folds(self, outer: Fold) -> Iterator[tuple[Fold, np.ndarray]]:
        """Each four blocks to leave out for the scores that calibrate `outer`, and those trials
        as indices into `learning`."""
        return _folds(self.pairs[self.learning] % BLOCKS, outer)


def fold_of(first: int, second: int, without: Fold = ()) -> Fold:
    """Two speakers of one block take the next block with them. Otherwise same-speaker trials
    would be scored by models with more training data than the other trials have."""
    while second == first or second in without:
        second = (second + 1) % BLOCKS
    return tuple(sorted((first, second, *without)))


def lay_out(
    questioned: Sequence[Reference],
    known: Sequence[Reference],
    *,
    seed: int,
    pooled: int = 1,
    most_trials: int | None = None,
) -> Design:
    """Every questioned recording against every enrolment, except within a recording session.

    Two recordings that each serve on both sides meet once. `most_trials` thins the
    different-speaker trials at random.
    """
    enrolments = _enrolments(known, pooled)
    if len(questioned) * len(enrolments) > MOST_TRIALS and most_trials is None:
        raise Refusal(
            f"These recordings make more than {MOST_TRIALS:,} trials. "
            "Choose fewer speakers or recordings."
        )
    occasions = _numbers([(r.speaker, r.session) for r in (*questioned, *known)])
    allowed = np.ones((len(questioned), len(enrolments)), bool)
    for members in np.array(enrolments).T + len(questioned):
        allowed &= occasions[: len(questioned), None] != occasions[members]
    if pooled == 1:
        takes = _numbers([(r.prepared.key, r.prepared.excerpt.name) for r in (*questioned, *known)])
        left, right = takes[: len(questioned)], takes[np.array(enrolments)[:, 0] + len(questioned)]
        allowed &= ~(np.isin(left, right)[:, None] & np.isin(right, left) & (left[:, None] > right))
    rows, columns = np.nonzero(allowed)
    design = Design(list(questioned), list(known), enrolments, rows, columns, seed)
    if most_trials is None:
        return design
    kept = _thinned(design.same, most_trials, seed)
    return replace(design, rows=rows[kept], columns=columns[kept])


def _enrolments(known: Sequence[Reference], pooled: int) -> list[tuple[int, ...]]:
    """For pooling, each speaker's runs of consecutive recording sessions, one recording of each."""
    if pooled == 1:
        return [(index,) for index in range(len(known))]
    firsts: dict[str, dict[str, int]] = defaultdict(dict)
    for index, reference in enumerate(known):
        if not reference.prepared.problem:
            firsts[reference.speaker].setdefault(reference.session, index)
    rings = [list(sessions.values()) for sessions in firsts.values() if len(sessions) >= pooled]
    runs = (sorted((ring * 2)[at : at + pooled]) for ring in rings for at in range(len(ring)))
    return sorted({tuple(run) for run in runs})


def _folds(blocks: np.ndarray, without: Fold) -> Iterator[tuple[Fold, np.ndarray]]:
    codes = blocks[:, 0] * BLOCKS + blocks[:, 1]
    wanted: dict[Fold, np.ndarray] = defaultdict(lambda: np.zeros(BLOCKS**2, bool))
    for first, second in np.ndindex(BLOCKS, BLOCKS):
        if first not in without and second not in without:
            wanted[fold_of(first, second, without)][first * BLOCKS + second] = True
    return ((fold, np.flatnonzero(chosen[codes])) for fold, chosen in wanted.items())


def _numbers(labels: Sequence[tuple[str, str]]) -> np.ndarray:
    number: dict[tuple[str, str], int] = {}
    return np.array([number.setdefault(label, len(number)) for label in labels])


def _thinned(same: np.ndarray, most: int, seed: int) -> np.ndarray:
    return same | (np.random.default_rng(seed).random(len(same)) * (~same).sum() < most)
