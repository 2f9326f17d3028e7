import csv
import shutil

import numpy as np
import pytest
import soundfile

from analysis.audio.decode import probe, read
from analysis.errors import Refusal
from analysis.sources import Source


@pytest.fixture
def folder(shared):
    return shared / "reference" / "audio"


def samples(path, channel=0, rate_hz=None):
    return read(Source.of(path, channel), rate_hz).samples


def test_every_file_has_its_length_and_channels_whatever_it_is_named(folder, tmp_path):
    damaged = []
    for row in csv.DictReader((folder / "expected.csv").read_text().splitlines()):
        path = tmp_path / "stored"
        shutil.copyfile(folder / row["file"], path)
        sound = read(Source.of(path, 0))
        assert sound.duration_s == pytest.approx(float(row["duration_s"]), abs=0.05), row
        assert probe(path).channels == int(row["channels"]), row
        damaged += [row["file"]] * bool(sound.damage)
    assert damaged == ["asf.wma", "arctic_zero_length_header.wav"]


@pytest.mark.parametrize(
    ("name", "channel"),
    [
        ("RIFX-16bit-mono.wav", 0),
        ("RF64-16bit-8kHz-stereo-reaper.wav", 1),
        ("sample_wav_format_extensible.wav", 5),
        ("24bit-16kHz-bext-mono.wav", 0),
        ("8bit-alaw-8kHz-noBext-mono-encoded.wav", 0),
        ("4bit-imaadpcm-8kHz-noBext-mono.wav", 0),
        ("arctic_8k_GSM610.wav", 0),
        ("arctic_pcm.caf", 0),
        ("61-70968-0000.flac", 0),
        ("bear-vbr-xing-header.mp3", 1),
        ("bear.opus", 1),
    ],
)
def test_the_samples_are_those_of_another_decoder(folder, name, channel):
    expected = soundfile.read(folder / name, frames=10**6, always_2d=True)[0][:, channel]
    np.testing.assert_allclose(samples(folder / name, channel), expected, atol=1e-4)


def test_a_zero_length_header_hides_no_audio(folder):
    found = samples(folder / "arctic_zero_length_header.wav")
    assert np.array_equal(found, samples(folder / "arctic_pcm.caf"))


def test_amr_frames_with_no_data_keep_their_time(folder):
    plain = samples(folder / "sample_nb.amr")
    paused = samples(folder / "sample_nb_with_silence_frames.amr")
    assert len(paused) == len(plain) + 2 * 160
    assert np.corrcoef(plain[-16000:], paused[-16000:])[0, 1] > 0.99


def test_anti_phase_channels_are_never_mixed(folder):
    path = folder / "arctic_antiphase_stereo.wav"
    assert samples(path, 0).std() > 0.01
    np.testing.assert_allclose(samples(path, 0), -samples(path, 1), atol=1e-4)
    with pytest.raises(Refusal, match="differ"):
        samples(path, None)


def test_a_file_with_no_samples_is_refused(folder):
    with pytest.raises(Refusal, match="no audio samples"):
        samples(folder / "no_samples.wav")
