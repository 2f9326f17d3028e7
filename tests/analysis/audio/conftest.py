import pytest

from analysis.audio.decode import read
from analysis.sources import Source
from analysis.spans import Span


@pytest.fixture(scope="session")
def talkers(shared):
    """Twenty seconds each of a man and a woman at 16 kHz, equally loud."""
    paths = [shared / "speech/audio" / name for name in ("1089-134686.opus", "121-121726.opus")]
    sounds = [read(Source.of(path, 0, (Span(0, 20),)), 16000).samples for path in paths]
    return [0.05 * samples / samples.std() for samples in sounds]
