"""Voices as moments, whose distance shifts every mean in one known direction."""

import numpy as np

from analysis.closedset.development import StandIn
from analysis.closedset.pieces import Pieces
from analysis.closedset.systems import Moments

DIMENSIONS = 6
FAR_SHIFT = np.array([1.5, 0, 0, 0, 0, 0])


def pieces(rng, voice, count, *, alike):
    means = voice + rng.normal(0, 0.25, (count, DIMENSIONS)) + (0 if alike else FAR_SHIFT)
    moments = Moments(np.full(count, 4.0), means, np.tile(np.eye(DIMENSIONS), (count, 1, 1)))
    return Pieces({"published": moments}, np.full(count, alike), np.arange(count))


def stand_ins(count=32, seed=0):
    rng, found = np.random.default_rng(seed), []
    for voice in rng.normal(0, 0.4, (count, DIMENSIONS)):
        speech = Pieces.join([pieces(rng, voice, 8, alike=alike) for alike in (True, False)])
        found.append(StandIn("M", speech, pieces(rng, voice, 4, alike=True)))
    return found
