"""Vowel and filled-pause tokens: an MVKD score for each category, combined and then calibrated."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from analysis.cache import Arrays
from analysis.phonetics.mvkd import Mvkd, fit_mvkd
from analysis.phonetics.tokens import DCT, Kind, by_category
from analysis.systems.base import RATE_HZ, Scorer, Speech, System, Training
from analysis.systems.f0 import pitch_of

CATEGORIES = 16
FEATURES = 6
LEAST_SPEAKERS = 10
# Tokens of one occasion share its mood and its microphone, so more than this many add little.
MOST_TOKENS = 4
CENTRE_HZ = np.array([[500], [1500], [2500]])


class Tokens(System):
    """A vector holds, for each category, the sums of products of 1 and the tokens' features."""

    kind: Kind
    default = False
    needs_labels = True

    def extract(self, speech: Speech) -> Arrays:
        names, rows = [], []
        for category, tokens in by_category(speech.shared(_tokens), self.kind).items():
            for token in tokens:
                shape = np.log(token.hz / CENTRE_HZ) @ DCT.T
                row = np.r_[shape[:, 0], shape[:2, 1], np.log(token.span.duration_s / 0.1)]
                if np.isfinite(row).all():
                    names.append(category)
                    rows.append(row)
        return {"categories": np.array(names), "tokens": np.array(rows)} if rows else {}

    def background(self, features: Sequence[Arrays]) -> Arrays:
        seen = Counter(name for part in features for name in sorted(set(part["categories"])))
        return {"categories": np.array([name for name, _ in seen.most_common(CATEGORIES)], str)}

    def vector(self, background: Arrays, features: Arrays) -> np.ndarray:
        rows = np.c_[np.ones(len(features["tokens"])), features["tokens"]]
        sums = np.zeros((CATEGORIES, FEATURES + 1, FEATURES + 1))
        for slot, category in enumerate(background["categories"]):
            own = rows[features["categories"] == category]
            sums[slot] = own.T @ own
        return sums.ravel()

    def pool(self, vectors: np.ndarray) -> np.ndarray:
        return vectors.sum(axis=0)

    def fit(self, training: Training) -> Scorer:
        models = [_fit(sums, training) for sums in _by_category(training.vectors)]

        def score(questioned: np.ndarray, known: np.ndarray) -> np.ndarray:
            total, shared = np.zeros((2, len(questioned), len(known)))
            for fitted, left, right in zip(
                models, *map(_by_category, (questioned, known)), strict=True
            ):
                if fitted:
                    model, questioned_mean, known_mean = fitted
                    (n, x), (m, y) = _means(left), _means(right)
                    n_used, m_used = n.clip(1, MOST_TOKENS), m.clip(1, MOST_TOKENS)
                    both = np.outer(n > 0, m > 0)
                    total += both * model.log_lr(
                        x - questioned_mean, n_used, y - known_mean, m_used
                    )
                    shared += both
            # One vocal tract makes all the vowels, so their scores are far from independent.
            return total / np.sqrt(shared.clip(1))

        return score


class Vowels(Tokens):
    name = "vowels"
    kind = "vowel"
    title = "Vowel tokens"
    description = (
        "The formants, their movement and the length of each vowel, weighed against the same vowel "
        "in the population."
    )


class FilledPauses(Tokens):
    name = "filled_pauses"
    kind = "filled_pause"
    title = "Filled-pause tokens"
    description = "The formants and the length of “uh” and “um”, weighed against the population's."


def _tokens(speech: Speech) -> list:
    from analysis.phonetics.formants import Analyser
    from analysis.phonetics.segments import Timeline, segments_from_tiers
    from analysis.phonetics.tokens import reviewed
    from analysis.phonetics.vowels import measure_tokens

    source = speech.source
    timeline = Timeline(source.spans, len(speech.samples) / RATE_HZ)
    segments = timeline.retime(segments_from_tiers(source.tiers, source.spans))
    analyser = Analyser.of(speech.samples, RATE_HZ, speech.own_band_hz[1])
    tokens = measure_tokens(analyser, speech.shared(pitch_of), segments, timeline)
    return reviewed(tokens, source.tiers)


def _by_category(vectors: np.ndarray) -> np.ndarray:
    shape = (len(vectors), CATEGORIES, FEATURES + 1, FEATURES + 1)
    return vectors.astype(float).reshape(shape).swapaxes(0, 1)


def _means(sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    counts = sums[:, 0, 0]
    return counts, sums[:, 0, 1:] / counts.clip(1)[:, None]


def _fit(sums: np.ndarray, training: Training) -> tuple[Mvkd, np.ndarray, np.ndarray] | None:
    """One category's model, on tokens less their condition's mean, and those two means."""
    counts, means = _means(sums)
    sides = (training.questioned, ~training.questioned)
    if min(len(set(training.speakers[side & (counts > 0)])) for side in sides) < LEAST_SPEAKERS:
        return None
    centres = [np.average(means[side], axis=0, weights=counts[side]) for side in sides]
    shifted = means - np.where(training.questioned[:, None], *centres)
    owns = training.speakers == np.unique(training.speakers[counts > 0])[:, None]
    totals = owns @ counts
    speaker_means = (owns * counts) @ shifted / totals[:, None]
    scatter = sums[:, 1:, 1:].sum(axis=0) - (means.T * counts) @ means
    scatter += (shifted.T * counts) @ shifted - (speaker_means.T * totals) @ speaker_means
    return fit_mvkd(totals, speaker_means, scatter), centres[0], centres[1]
