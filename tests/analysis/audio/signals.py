"""Signals whose answers are known, and files made from them."""

import av
import numpy as np
import soundfile

from analysis.sources import Source
from analysis.spans import subtract, total_s


def tone(hz, duration_s, rate_hz=16000, level=0.3):
    times_s = np.arange(round(duration_s * rate_hz)) / rate_hz
    return (level * np.sin(2 * np.pi * hz * times_s)).astype(np.float32)


def noise(duration_s, rate_hz=16000, level=0.05):
    return np.random.default_rng(0).normal(0, level, round(duration_s * rate_hz)).astype(np.float32)


def written(path, samples, rate_hz=16000, subtype="FLOAT", **source):
    soundfile.write(path, samples, rate_hz, subtype)
    return Source.of(path, **source)


def encoded(path, samples, codec, rate_hz=16000):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate=rate_hz, layout="mono")
        frame = av.AudioFrame.from_ndarray(samples[None], "flt", "mono")
        frame.rate, frame.pts = rate_hz, 0
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def disagreement_s(spans, others):
    return total_s(subtract(spans, others)) + total_s(subtract(others, spans))
