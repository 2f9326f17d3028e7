"""A call between three synthetic men, in which A is mostly far from the telephone."""

from functools import cache

import numpy as np
import soundfile
from scipy import signal

from analysis.synthetic import RATE_HZ, record_all, voice

PEOPLE = {"A": voice(22), "B": voice(23), "C": voice(24)}
DISPUTED_BY = "ABC"


@cache
def _sentences():
    takes = record_all([(speaker, 1) for speaker in PEOPLE.values()], seconds=30)
    return {
        name: [
            take.samples[round(a * RATE_HZ) : round(b * RATE_HZ)] for (a, b), _ in take.sentences
        ]
        for name, take in zip(PEOPLE, takes, strict=True)
    }


def write_call(folder):
    """The call and its Audacity labels: A, A-far, B, C, and Q1 to Q3 spoken by A, B and C."""
    rng, sentences = np.random.default_rng(0), _sentences()
    room = 0.03 * rng.normal(size=6400) * np.exp(-np.arange(6400) / 930)
    room[0] = 1
    script = [(name, sentences[name][turn]) for turn in range(8) for name in PEOPLE]
    script += [(f"Q{n}", sentences[name][8]) for n, name in enumerate(DISPUTED_BY, 1)]
    parts, labels = [], []
    for index, (label, speech) in enumerate(script):
        start_s = sum(map(len, parts)) / RATE_HZ
        sound = np.append(speech, np.zeros(round(0.7 * RATE_HZ)))
        if label == "A" and index >= 2 * len(PEOPLE):
            label, sound = "A-far", 0.4 * signal.fftconvolve(sound, room)[: len(sound)]
        parts.append(sound)
        labels.append(f"{start_s:.3f}\t{start_s + len(speech) / RATE_HZ:.3f}\t{label}\n")
    call = signal.resample_poly(np.concatenate(parts), 1, 2)
    call = 0.5 * call / np.abs(call).max() + rng.normal(0, 0.0005, len(call))
    soundfile.write(folder / "call.wav", call, RATE_HZ // 2, subtype="ALAW")
    (folder / "call.txt").write_text("".join(labels))
    return folder / "call.wav", folder / "call.txt"
