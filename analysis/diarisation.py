"""Who speaks when: a proposal for the analyst to correct, never a finding.

Overlapping windows of speech are clustered by their speaker embeddings or, with no model, by
their cepstra. Each moment then goes to one voice, so overlap is left for the analyst to mark.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from analysis.audio.sound import Sound, resample
from analysis.errors import Refusal
from analysis.features.cepstra import mfcc, spectrogram
from analysis.features.embedding import embed, load_model
from analysis.features.mixture import Mixture, fit_mixture
from analysis.features.spectra import FRAMES_PER_S
from analysis.runtime import Progress, Runtime
from analysis.spans import Span, merge, subtract, total_s

Reader = Callable[[Span], Sound]

RATE_HZ = 16_000
WINDOW_S = 1.5
CELL_FRAMES = 10
LONG_SPEECH_S = 900  # beyond this, windows no longer overlap
COMPONENTS = (1, 4, 16)
MOST_TRAINING_FRAMES = 100_000
SPARE_DIRECTIONS = 6
CELL_WEIGHT = 2.0
CHANGE_COST = 4.0
PAUSE_S = 0.5  # a shorter pause stays inside a turn


@dataclass(frozen=True)
class Diarisation:
    """The stretches of each voice, in the order in which they first speak."""

    turns: list[list[Span]]
    method: str


def diarise(read: Reader, speech: Sequence[Span], speakers: int, runtime: Runtime) -> Diarisation:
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
    cepstra = [_cepstra(read, span) for span in speech]
    if model := runtime.speaker_model:
        vectors = _embeddings(read, flat, model, runtime.progress)
        method = f"the speaker model {load_model(model).name}"
    else:
        vectors = _supervectors(cepstra, speech, windows)
        method = "cepstra alone, as there is no speaker model"
    likeness = _likeness(vectors, np.array([window.duration_s for window in flat]), speakers)
    edges = [_cell_edges(span, len(frames)) for span, frames in zip(speech, cepstra, strict=True)]
    parts = np.split(likeness, np.cumsum([len(group) for group in windows])[:-1])
    coarse = [_spread(*each) for each in zip(parts, windows, edges, strict=True)]
    turns: list[list[Span]] = [[] for _ in range(speakers)]
    for times_s, scores in zip(edges, _sharpened(coarse, cepstra), strict=True):
        for voice, cell in zip(_best_path(scores), pairwise(times_s), strict=True):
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


def _at_rate(sound: Sound) -> np.ndarray:
    return resample(sound.samples, sound.rate_hz, RATE_HZ)


def _embeddings(read: Reader, windows: list[Span], model: Path, progress: Progress) -> np.ndarray:
    vectors = []
    for number, window in enumerate(windows):
        progress("Listening for voices", number / len(windows))
        vectors.append(embed(_at_rate(read(window)), RATE_HZ, model))
    return np.array(vectors)


def _cepstra(read: Reader, span: Span) -> np.ndarray:
    """Shape (cells, frames in a cell, coefficients)."""
    samples = _at_rate(read(span))
    cells = max(1, round(span.duration_s * FRAMES_PER_S / CELL_FRAMES))
    length = (cells * CELL_FRAMES + 2) * RATE_HZ // FRAMES_PER_S
    padded = np.pad(samples, (0, max(0, length - len(samples))), "reflect")[:length]
    power = spectrogram(padded, RATE_HZ, frame_s=0.03)
    frames = mfcc(power, RATE_HZ, count=24, filters=40, band_hz=(80, 7000))
    return frames.reshape(cells, CELL_FRAMES, -1)


def _frames(cells: np.ndarray) -> np.ndarray:
    return cells.reshape(-1, cells.shape[-1])


def _background(cepstra: list[np.ndarray], components: int) -> Mixture:
    frames = _frames(np.concatenate(cepstra))
    return fit_mixture(frames[:: 1 + len(frames) // MOST_TRAINING_FRAMES], components)


def _supervectors(
    cepstra: list[np.ndarray], speech: Sequence[Span], windows: list[list[Span]]
) -> np.ndarray:
    pieces = [
        _frames(cells)[slice(*(round((t - span.start_s) * FRAMES_PER_S) for t in window))]
        for cells, span, group in zip(cepstra, speech, windows, strict=True)
        for window in group
    ]
    mixtures = (_background(cepstra, components) for components in COMPONENTS)
    return np.hstack([_unit(np.array([m.supervector(p) for p in pieces])) for m in mixtures])


def _cell_edges(span: Span, cells: int) -> list[float]:
    return [span.start_s, *np.linspace(*span, cells + 1)[1:-1].round(3).tolist(), span.end_s]


def _spread(likeness: np.ndarray, windows: list[Span], edges: list[float]) -> np.ndarray:
    """The windows' scores at the middle of each cell."""
    middles, centres = np.mean(list(pairwise(edges)), axis=1), np.mean(windows, axis=1)
    return np.array([np.interp(middles, centres, column) for column in likeness.T]).T


def _sharpened(coarse: list[np.ndarray], cepstra: list[np.ndarray]) -> list[np.ndarray]:
    """A window blurs a change of speaker, so each cell is also scored by itself, on a mixture
    adapted to each voice."""
    scores, cells = np.concatenate(coarse), np.concatenate(cepstra)
    background, voices = _background(cepstra, max(COMPONENTS)), scores.argmax(axis=1)
    batches = np.array_split(cells, 1 + len(cells) // 5000)
    fit = np.zeros_like(scores)
    for voice in range(scores.shape[1]):
        mixture = background.adapt(_frames(cells[voices == voice]))
        each = np.concatenate([mixture.log_likelihood(_frames(batch)) for batch in batches])
        fit[:, voice] = each.reshape(len(cells), -1).mean(axis=1)
    sharper = scores + CELL_WEIGHT * np.maximum(fit - fit.max(axis=1, keepdims=True), -3)
    return np.split(sharper, np.cumsum([len(part) for part in coarse])[:-1])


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
