"""Tempo and rhythm as a system, from the sound alone, so that it serves for any language."""

import numpy as np

from analysis.cache import Arrays
from analysis.systems.backends import two_covariance
from analysis.systems.base import RATE_HZ, Scorer, Speech, System, Training
from analysis.systems.f0 import pitch_of


class Tempo(System):
    name = "tempo"
    title = "Tempo and rhythm"
    description = (
        "How fast the syllables come, how much their lengths vary, and how much of the time the "
        "voice is sounding."
    )
    default = False

    def extract(self, speech: Speech) -> Arrays:
        from analysis.phonetics.segments import Timeline
        from analysis.phonetics.tempo import timing

        stretches = Timeline(speech.source.spans, len(speech.samples) / RATE_HZ).stretches
        pitch = speech.shared(pitch_of)
        tempo = timing(speech.samples, RATE_HZ, pitch, speech.spans, stretches).tempo
        # The speaking rate is left out: it depends on whether pauses were marked as speech.
        values = [tempo[n] for n in ("articulation_rate_per_s", "syllable_npvi", "voiced_percent")]
        return {"vector": np.log(np.array(values, float))} if all(values) else {}

    def fit(self, training: Training) -> Scorer:
        return two_covariance(training)
