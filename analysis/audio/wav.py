"""Writing WAV without loss: 16-bit where that holds every sample exactly, otherwise float."""

import io
from pathlib import Path

import numpy as np
import soundfile

from analysis.audio.sound import Sound
from analysis.files import atomic_path


def wav_bytes(sound: Sound) -> bytes:
    scaled = sound.samples * 32768
    whole = np.clip(scaled, -32768, 32767).astype(np.int16)
    exact = np.array_equal(whole, scaled)
    samples, subtype = (whole, "PCM_16") if exact else (sound.samples, "FLOAT")
    file = io.BytesIO()
    soundfile.write(file, samples, sound.rate_hz, subtype, format="WAV")
    return file.getvalue()


def write_wav(path: Path, sound: Sound) -> None:
    with atomic_path(path) as partial:
        partial.write_bytes(wav_bytes(sound))
