import numpy as np
import pytest

from analysis.audio.decode import read
from analysis.audio.sound import Sound
from analysis.audio.wav import write_wav
from analysis.sources import Source


@pytest.fixture(scope="session")
def speech(voice_files):
    return read(Source.of(voice_files["questioned"]), 16000)


@pytest.fixture
def saved(tmp_path):
    """Writes samples as a WAV file and gives its source."""

    def save(samples, rate_hz=16000):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.wav"
        write_wav(path, Sound(np.asarray(samples, np.float32), rate_hz))
        return Source.of(path)

    return save
