"""Writing mono WAV without loss: 16-bit where that holds every sample exactly, otherwise float.

The header is written here so that any stretch of a stored file can be served as a WAV of its
own, and so that equal samples give equal bytes (libsndfile stamps float files with the time).
"""

import struct
from pathlib import Path

import numpy as np

from analysis.audio.sound import Sound
from analysis.files import atomic_path

UNKNOWN_LENGTH = 0xFFFFFFFF


def wav_header(count: int, rate_hz: int, dtype: np.dtype) -> bytes:
    """For `count` little-endian samples. Past 4 GB the length is left open, as in a pipe."""
    width, code = dtype.itemsize, 3 if dtype.kind == "f" else 1
    whole, data = (min(count * width + extra, UNKNOWN_LENGTH) for extra in (36, 0))
    layout = struct.pack("<IHHIIHH", 16, code, 1, rate_hz, rate_hz * width, width, 8 * width)
    return struct.pack("<4sI8s20s4sI", b"RIFF", whole, b"WAVEfmt ", layout, b"data", data)


def wav_bytes(sound: Sound) -> bytes:
    scaled = sound.samples * 32768
    whole = np.clip(scaled, -32768, 32767).astype("<i2")
    samples = whole if np.array_equal(whole, scaled) else sound.samples.astype("<f4")
    return wav_header(len(samples), sound.rate_hz, samples.dtype) + samples.tobytes()


def write_wav(path: Path, sound: Sound) -> None:
    with atomic_path(path) as partial:
        partial.write_bytes(wav_bytes(sound))
