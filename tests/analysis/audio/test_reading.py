import io

import numpy as np
import pytest
import soundfile

from analysis import limits
from analysis.audio.decode import blocks, read
from analysis.audio.sound import Sound
from analysis.audio.wav import wav_bytes
from analysis.audio.working_copy import open_working_copy
from analysis.errors import Refusal
from analysis.sources import Source
from analysis.spans import Span
from tests.analysis.audio.signals import encoded, noise, tone, written


def test_stretches_are_cut_to_the_sample_and_joined(tmp_path):
    x = noise(20)
    spans = (Span(0.5, 0.75), Span(8, 17), Span(19.5, 20.05))
    source = written(tmp_path / "a.wav", x, spans=spans)
    expected = np.r_[x[8000:12000], x[128000:272000], x[312000:]]
    assert np.array_equal(read(source).samples, expected)
    assert np.array_equal(np.concatenate(list(blocks(source))), expected)


def test_a_stretch_beyond_the_end_is_refused(tmp_path):
    with pytest.raises(Refusal, match=r"ends at 1\.00 s"):
        read(written(tmp_path / "a.wav", noise(1), spans=(Span(0, 1), Span(2, 3))))


def test_resampling_keeps_the_tail_and_the_timing(tmp_path):
    sound = read(written(tmp_path / "a.wav", tone(300, 1, 44100), 44100), 16000)
    np.testing.assert_allclose(sound.samples[200:-200], tone(300, 1)[200:-200], atol=1e-4)


@pytest.mark.parametrize("channels", [2, 8, 16])
def test_each_channel_is_read_alone(tmp_path, channels):
    x = noise(channels / 4).reshape(-1, channels)
    source = written(tmp_path / "a.wav", x, subtype="PCM_24", channel=channels - 1)
    np.testing.assert_allclose(read(source).samples, x[:, -1], atol=1e-6)
    with pytest.raises(Refusal, match=f"no channel {channels + 1}"):
        read(Source.of(source.path, channels))


def test_equal_channels_need_no_choice(tmp_path):
    x = noise(1)
    assert np.array_equal(read(written(tmp_path / "a.wav", np.c_[x, x])).samples, x)


def test_a_playlist_opens_no_other_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    written(tmp_path / "neighbour.wav", noise(1))
    (tmp_path / "list.wav").write_text("ffconcat version 1.0\nfile neighbour.wav\n")
    with pytest.raises(Refusal, match="not audio"):
        read(Source.of(tmp_path / "list.wav"))


@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_FILE_BYTES", 1000), ("MAX_DURATION_S", 1), ("MAX_CHANNELS", 1)]
)
def test_a_file_past_a_limit_is_refused(tmp_path, monkeypatch, limit, value):
    source = written(tmp_path / "a.wav", noise(4).reshape(-1, 2), channel=0)
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(Refusal, match="limit"):
        read(source)


@pytest.mark.parametrize(
    ("x", "subtype"), [(3 * noise(1, level=0.5), "FLOAT"), (np.arange(-4, 4) / 4, "PCM_16")]
)
def test_wav_is_written_without_loss(x, subtype):
    with soundfile.SoundFile(io.BytesIO(wav_bytes(Sound(x.astype(np.float32), 8000)))) as file:
        assert (file.subtype, file.samplerate) == (subtype, 8000)
        assert np.array_equal(file.read(), x)


@pytest.mark.parametrize(
    ("name", "codec"), [("a.mp3", "libmp3lame"), ("a.wav", "pcm_alaw"), ("a.au", "pcm_s8")]
)
def test_the_working_copy_has_the_very_samples_of_read(tmp_path, name, codec):
    source = Source.of(encoded(tmp_path / name, noise(10), codec))
    whole, copy = read(source).samples, open_working_copy(source, tmp_path / "copy")
    assert np.array_equal(copy.read(Span(0, 99)).samples, whole)
    with copy.open_wav(Span(8.5, 9.0000625)) as file:
        assert np.array_equal(soundfile.read(file)[0], whole[136000:144001])
