"""Kullback-Leibler divergences between speakers' Gaussian mixtures.

Each speaker's mixture is MAP-adapted from one background mixture, so that their components
correspond. The divergence, which has no closed form, is then taken as its matched-component bound
(Do, 2003; Campbell, Sturim and Reynolds, 2006): half the squared distance between supervectors.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from analysis.features.mixture import Mixture, fit_mixture
from analysis.runtime import Runtime

MAX_COMPONENTS = 1024
MAX_SPEAKER_FRAMES = 24_000
FRAMES_A_COMPONENT = 60
RELEVANCE = 16


def supported_components(frames: Sequence[np.ndarray], asked: int) -> int:
    """`asked`, halved until the population has enough speech to fit that many."""
    components = min(asked, MAX_COMPONENTS)
    while components > 1 and components * FRAMES_A_COMPONENT > sum(map(len, frames)):
        components //= 2
    return components


def mixture_vectors(
    speakers: Sequence[np.ndarray],
    visitors: Sequence[np.ndarray],
    components: int,
    runtime: Runtime,
    stage: str,
) -> np.ndarray:
    """From each one's frames, a row whose squared distance to another is their divergence in nats.

    The visitors' rows come last, and nothing is learnt from them.
    """
    runtime.progress(stage, 0.0)
    share = max(components * FRAMES_A_COMPONENT, 30_000) // len(speakers) + 1
    background = fit_mixture(np.vstack([thinned(part, share) for part in speakers]), components)
    usual = min(float(np.median([len(part) for part in speakers])), MAX_SPEAKER_FRAMES)
    work = partial(_vector, background, usual)
    return np.array(runtime.map(work, [*speakers, *visitors], stage=stage))


def thinned(frames: np.ndarray, count: int) -> np.ndarray:
    """At most `count` frames, evenly spread."""
    return frames[np.linspace(0, len(frames) - 1, min(count, len(frames))).astype(int)]


def _vector(background: Mixture, usual_frames: float, frames: np.ndarray) -> np.ndarray:
    frames = thinned(frames, MAX_SPEAKER_FRAMES)
    # MAP moves a mixture further the more speech it has. Uncorrected, whoever said least would
    # stay near the background model, and so be everybody's nearest neighbour.
    counts = np.outer([usual_frames, len(frames)], background.weights)
    usual, own = (counts / (counts + RELEVANCE)) @ background.weights
    shifts = background.supervector(frames, relevance=RELEVANCE)
    return (shifts * np.sqrt(usual / own / 2)).astype(np.float32)
