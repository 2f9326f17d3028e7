"""Who speaks when: a proposal for the analyst to correct, never a finding.

Overlapping windows of speech are clustered by their speaker embeddings or, with no model, by
their cepstra. Each moment then goes to one voice, so overlap is left for the analyst to mark.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from analysis.audio.sound import Sound, resample
from analysis.errors import Refusal
from analysis.features.cepstra import mfcc, spectrogram
from analysis.features.embedding import embed, load_model
from analysis.features.mixture import fit_mixture
from analysis.runtime import Runtime
from analysis.spans import Span, merge, subtract, total_s

RATE_HZ = 16_000
WINDOW_S = 1.5
CELL_S = 0.1
LONG_SPEECH_S = 900  # beyond this, windows no longer overlap
COMPONENTS = (1, 4, 16)
MOST_TRAINING_FRAMES = 100_000
SPARE_DIRECTIONS = 6
CHANGE_COST = 1.0
PAUSE_S = 0.5  # a shorter pause stays inside a turn


@dataclass(frozen=True)
class Diarisation:
    """The stretches of each voice, in the order in which they first speak."""

    turns: list[list[Span]]
    method: str


def diarise(
    read: Callable[[Span], Sound], speech: Sequence[Span], speakers: int, runtime: Runtime
) -> Diarisation:
    """`read` gives any stretch of the recording, so a long one is never held whole."""
    if not speech:
        raise Refusal("No speech was found on this channel. Try another, or mark it by ear.")
    if speakers == 1:
        return Diarisation(_bridged([list(speech)]), "speech detection")
    step_s = WINDOW_S / (2 if total_s(speech) < LONG_SPEECH_S else 1)
    windows = [_windows(span, step_s) for span in speech]
    flat = [window for group in windows for window in group]
    if len(flat) < 2 * speakers:
        raise Refusal(
            f"There is too little speech to tell {speakers} voices apart. Mark it by ear."
        )
    vectors, method = _vectors(read, flat, runtime)
    likeness = _likeness(vectors, np.array([window.duration_s for window in flat]), speakers)
    turns: list[list[Span]] = [[] for _ in range(speakers)]
    parts = np.split(likeness, np.cumsum([len(group) for group in windows])[:-1])
    for span, group, scores in zip(speech, windows, parts, strict=True):
        edges = np.linspace(*span, max(1, round(span.duration_s / CELL_S)) + 1).round(3)
        edges[[0, -1]] = span
        centres = [(window.start_s + window.end_s) / 2 for window in group]
        cells = [np.interp((edges[1:] + edges[:-1]) / 2, centres, column) for column in scores.T]
        for voice, cell in zip(
            _best_path(np.array(cells).T), pairwise(edges.tolist()), strict=True
        ):
            turns[voice].append(Span(*cell))
    return Diarisation(_bridged(turns), method)


def _bridged(turns: list[list[Span]]) -> list[list[Span]]:
    """Each voice's cells joined, across the short pauses in which nobody else speaks."""
    joined = []
    for own in filter(None, turns):
        others = (cell for cells in turns if cells is not own for cell in cells)
        joined.append(subtract(merge(own, gap_s=PAUSE_S), merge(others, gap_s=PAUSE_S)) + own)
    return sorted(merge(spans) for spans in joined)


def _windows(span: Span, step_s: float) -> list[Span]:
    count = 1 + max(0, round((span.duration_s - WINDOW_S) / step_s))
    if count == 1:
        return [span]
    starts = np.linspace(span.start_s, span.end_s - WINDOW_S, count).tolist()
    return [Span(start_s, start_s + WINDOW_S) for start_s in starts]


def _vectors(
    read: Callable[[Span], Sound], windows: list[Span], runtime: Runtime
) -> tuple[np.ndarray, str]:
    model, features = runtime.speaker_model, []
    for number, window in enumerate(windows):
        runtime.progress("Listening for voices", number / len(windows))
        sound = read(window)
        samples = resample(sound.samples, sound.rate_hz, RATE_HZ)
        features.append(embed(samples, RATE_HZ, model) if model else _cepstra(samples))
    if model:
        return np.array(features), f"the speaker model {load_model(model).name}"
    frames = np.concatenate(features)
    views = []
    for components in COMPONENTS:
        mixture = fit_mixture(frames[:: 1 + len(frames) // MOST_TRAINING_FRAMES], components)
        views.append(_unit(np.array([mixture.supervector(cepstra) for cepstra in features])))
    return np.hstack(views), "cepstra alone, as there is no speaker model"


def _cepstra(samples: np.ndarray) -> np.ndarray:
    """Of the louder frames: the rest are the room's."""
    power = spectrogram(samples, RATE_HZ, frame_s=0.03)
    level = power.sum(axis=1)
    loud = power[level >= np.percentile(level, 25)]
    return mfcc(loud, RATE_HZ, count=24, filters=40, band_hz=(80, 7000))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12)


def _likeness(vectors: np.ndarray, weights: np.ndarray, speakers: int) -> np.ndarray:
    """Each window against each cluster's centre, shape (windows, speakers)."""
    from sklearn.cluster import KMeans

    vectors = _unit(vectors - np.average(vectors, axis=0, weights=weights))
    # Voices differ along the few directions of most variance; the others hold what is said.
    directions = np.linalg.eigh((vectors.T * weights) @ vectors)[1][
        :, -SPARE_DIRECTIONS - speakers :
    ]
    points = _unit(vectors @ directions)
    clusters = KMeans(speakers, n_init=10, random_state=0).fit(points, sample_weight=weights)
    return points @ _unit(clusters.cluster_centers_).T


def _best_path(scores: np.ndarray) -> list[int]:
    """The voice of each cell, by Viterbi's algorithm with a cost for every change."""
    totals = [scores[0]]
    for row in scores[1:]:
        totals.append(row + np.maximum(totals[-1], totals[-1].max() - CHANGE_COST))
    path = [int(totals[-1].argmax())]
    for total in reversed(totals[:-1]):
        stays = total[path[-1]] >= total.max() - CHANGE_COST
        path.append(path[-1] if stays else int(total.argmax()))
    return path[::-1]
