"""Calibrating and testing on the two candidates' own speech, with whole turns held out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from analysis.calibration import Calibration, calibrate_many
from analysis.closedset.pieces import Pieces
from analysis.closedset.scorer import Scorer
from analysis.interval import REPEATS

Fit = Callable[[Sequence[Pieces]], Sequence[Scorer]]


def pair_scores(fit: Fit, voices: Sequence[Pieces], utterances: Pieces) -> np.ndarray:
    """Shaped (utterances, systems); higher favours the first of the two voices."""
    columns = []
    for scorer in fit(voices):
        features = scorer.features(utterances)
        columns.append(scorer.score(voices[0], features) - scorer.score(voices[1], features))
    return np.column_stack(columns)


@dataclass(frozen=True)
class MockTrials:
    """Both candidates' mock utterances. `scores(held)` scores them with those folds, and each
    utterance's own, left out of both voices."""

    first_spoke: np.ndarray
    alike: np.ndarray
    folds: np.ndarray
    scores: Callable[[int | None], np.ndarray]

    @property
    def units(self) -> np.ndarray:
        return np.arange(len(self.folds)).repeat(2).reshape(-1, 2)

    def weights(self, draws: np.ndarray) -> np.ndarray:
        """`draws` (fits, utterances), reweighted so that at least half of each candidate's weight
        is on speech at the disputed distance. The other distance shares a channel with most of
        that candidate's model, and would flatter it."""
        weights = draws.astype(float)
        for speaker in (self.first_spoke, ~self.first_spoke):
            alike = (draws @ (speaker & self.alike))[:, None]
            apart = (draws @ (speaker & ~self.alike))[:, None]
            weights[:, speaker & self.alike] *= np.maximum(1, apart / np.maximum(alike, 1))
        return weights * (draws.sum(1) / weights.sum(1))[:, None]

    def calibrate(self, scores: np.ndarray, weights: np.ndarray) -> list[Calibration]:
        """One fit for each row of weights. The independent unit here is the mock utterance."""
        return calibrate_many(scores, self.first_spoke, self.units, weights)

    def cross_validate(self) -> np.ndarray:
        """Each log10 LR from voices and a calibration that never saw its turn."""
        log10_lr, tested = np.empty(len(self.folds)), self.scores(None)
        for fold in np.unique(self.folds).tolist():
            held = self.folds == fold
            (fit,) = self.calibrate(self.scores(fold), self.weights(~held[None]))
            log10_lr[held] = fit.apply(tested[held])
        return log10_lr

    def resample(self, seed: int) -> np.ndarray:
        """How often each utterance is drawn when each candidate's turns are drawn afresh."""
        random, draws = np.random.default_rng(seed), np.zeros((REPEATS, len(self.folds)))
        for speaker in (self.first_spoke, ~self.first_spoke):
            folds, index = np.unique(self.folds[speaker], return_inverse=True)
            chances = np.full(len(folds), 1 / len(folds))
            draws[:, speaker] = random.multinomial(len(folds), chances, REPEATS)[:, index]
        return draws


def mock_trials(fit: Fit, voices: Sequence[Pieces], mocks: Sequence[Pieces]) -> MockTrials:
    both = Pieces.join(mocks)
    first_spoke = np.arange(len(both)) < len(mocks[0])
    folds = 2 * both.folds + ~first_spoke

    @cache
    def without(held: frozenset[int | None]) -> np.ndarray:
        left = [
            voice.take(np.array([2 * fold + side not in held for fold in voice.folds.tolist()]))
            for side, voice in enumerate(voices)
        ]
        return pair_scores(fit, left, both)

    def scores(held: int | None) -> np.ndarray:
        return np.array(
            [without(frozenset({held, fold}))[row] for row, fold in enumerate(folds.tolist())]
        )

    return MockTrials(first_spoke, both.alike, folds, scores)
