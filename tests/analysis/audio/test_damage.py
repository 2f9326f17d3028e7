import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.audio.decode import read
from analysis.errors import Refusal
from analysis.sources import Source
from tests.analysis.audio.signals import encoded, noise, tone, written

CODECS = {
    "wav": "pcm_s16le", "aiff": "pcm_s16be", "caf": "pcm_s16be", "au": "pcm_mulaw",
    "w64": "pcm_s16le", "flac": "flac", "mp3": "libmp3lame", "opus": "libopus", "m4a": "aac",
    "webm": "libopus", "wv": "wavpack", "aac": "aac",
}  # fmt: skip


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, x = tmp_path_factory.mktemp("whole"), noise(6) + tone(440, 6)
    return {end: encoded(folder / f"a.{end}", x, c).read_bytes() for end, c in CODECS.items()}


def sound_of(content, path):
    path.write_bytes(content)
    return read(Source.of(path, 0))


@pytest.mark.parametrize("kind", CODECS)
def test_a_whole_file_is_not_flagged(files, tmp_path, kind):
    sound = sound_of(files[kind], tmp_path / "a")
    assert not sound.damage
    assert sound.duration_s == pytest.approx(6, abs=0.1)


@pytest.mark.parametrize("kind", CODECS)
def test_a_cut_off_file_is_read_and_flagged_or_refused(files, tmp_path, kind):
    content = files[kind][: len(files[kind]) * 2 // 3 + 1]
    if kind == "m4a":  # its index is at its end
        with pytest.raises(Refusal, match="damaged"):
            sound_of(content, tmp_path / "a")
    else:
        sound = sound_of(content, tmp_path / "a")
        assert sound.damage
        assert 2.5 < sound.duration_s < 4.5


@pytest.mark.parametrize("kind", ["flac", "opus", "m4a", "webm"])
def test_a_hole_is_flagged_and_later_times_stay_put(files, tmp_path, kind):
    content, middle = bytearray(files[kind]), len(files[kind]) // 2
    content[middle : middle + 3000] = bytes(3000)
    sound = sound_of(content, tmp_path / "a")
    assert sound.damage
    if kind != "webm":  # all up to its next cluster, five seconds on, is lost
        assert sound.duration_s == pytest.approx(6, abs=0.05)


def test_a_hole_in_an_mp3_is_flagged(files, tmp_path):
    content = bytearray(files["mp3"])
    content[8000:8300] = bytes(300)
    assert sound_of(content, tmp_path / "a").damage


def test_audio_beyond_a_stale_header_is_read_and_flagged(files, tmp_path):
    content = bytearray(files["wav"])
    struct.pack_into("<I", content, content.index(b"data") + 4, 32000)
    sound = sound_of(content, tmp_path / "a")
    assert sound.duration_s == 6
    assert "header" in sound.damage[0]


def test_samples_that_are_not_numbers_are_flagged(tmp_path):
    sound = read(written(tmp_path / "a.wav", np.r_[noise(1), np.nan, np.inf]))
    assert sound.damage
    assert np.isfinite(sound.samples).all()


def test_joined_files_of_two_rates_keep_their_length(tmp_path):
    parts = [
        encoded(tmp_path / "a.aac", noise(2, hz), "aac", hz).read_bytes() for hz in (32000, 16000)
    ]
    sound = sound_of(b"".join(parts), tmp_path / "joined")
    assert sound.duration_s == pytest.approx(4, abs=0.2)
    assert any("part-way" in text for text in sound.damage)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(list(CODECS)), st.integers(0, 200), st.binary(min_size=1, max_size=6))
def test_a_spoilt_header_gives_samples_or_a_refusal(files, tmp_path_factory, kind, at, junk):
    content = bytearray(files[kind][:20000])
    content[at : at + len(junk)] = junk
    try:
        sound = sound_of(content, tmp_path_factory.getbasetemp() / "spoilt")
    except Refusal as refusal:
        assert "spoilt" in str(refusal)
    else:
        assert np.isfinite(sound.samples).all()
