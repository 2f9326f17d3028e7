"""Finding stretches of an exhibit that hold its noise and none of its speaker's voice."""

from dataclasses import replace

import numpy as np

from analysis.audio.decode import read
from analysis.audio.speech import detect_speech
from analysis.conditions.excerpts import RATE_HZ, widened
from analysis.conditions.recipe import Clip
from analysis.conditions.spectra import HOP_S, smoothed, spectrogram
from analysis.conditions.statistics import band_levels_db
from analysis.sources import Source
from analysis.spans import Span, intersect, merge, subtract

SEARCHED_S = 180
NEARBY_S = 3.0
BEFORE_SPEECH_S, AFTER_SPEECH_S = 0.12, 0.15
SHORTEST_S = 0.25
TAIL_BELOW_NOISE_DB = 15
LOUDER_DB = 6


def clear_pauses(source: Source, rt60_s: float, snr_db: float) -> Clip:
    """Pauses near the speaker's stretches; the clip has no spans if there are none.

    A pause starts only when the room's tail has fallen well below the noise. Anything in it that
    stands out in any band may be a breath or a word that the detector missed, and goes too.
    """
    nearby = widened(source.spans, NEARBY_S, NEARBY_S) or [Span(0, SEARCHED_S)]
    offset_s = nearby[0].start_s
    searched = Span(offset_s, min(nearby[-1].end_s, offset_s + SEARCHED_S))
    sound = read(replace(source, spans=(searched,)), RATE_HZ)
    speech = detect_speech(sound.samples, RATE_HZ)
    tail_s = AFTER_SPEECH_S + rt60_s * (max(snr_db, 0) + TAIL_BELOW_NOISE_DB) / 60
    # The start may follow a word that was cut off, and hold its tail.
    voiced = widened([Span(0, HOP_S), *speech], BEFORE_SPEECH_S, tail_s)
    pauses = subtract([Span(0, sound.duration_s)], voiced) if speech else []
    pauses = subtract(pauses, widened(_standing_out(sound.samples, pauses), 0.05, 0.1))
    pauses = intersect((Span(a + offset_s, b + offset_s) for a, b in pauses), nearby)
    spans = (Span(round(a, 2), round(b - 0.01, 2)) for a, b in pauses if b - a >= SHORTEST_S)
    return Clip(source.sha256, source.channel, tuple(spans))


def _standing_out(samples: np.ndarray, pauses: list[Span]) -> list[Span]:
    """The frames that are much louder than the pauses' usual level, or digitally silent."""
    power = spectrogram(samples, RATE_HZ)
    frames = [np.arange(round(a / HOP_S), min(round(b / HOP_S), len(power))) for a, b in pauses]
    within = np.concatenate([np.zeros(0, int), *frames])
    if not len(within):
        return pauses
    levels_db = smoothed(band_levels_db(power, RATE_HZ).T, 5)
    usual_db = np.quantile(levels_db[within], 0.4, axis=0)
    # If the pauses are mostly louder than the valleys between words, they are missed speech.
    usual_db = np.minimum(usual_db, np.quantile(levels_db, 0.05, axis=0) + LOUDER_DB)
    odd = (levels_db[within] > usual_db + LOUDER_DB).any(axis=1) | (power[within].sum(1) < 1e-11)
    return merge(Span(frame * HOP_S, (frame + 2) * HOP_S) for frame in within[odd].tolist())
