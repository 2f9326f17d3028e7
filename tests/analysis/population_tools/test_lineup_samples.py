import numpy as np
import pytest
import soundfile
import soxr
from scipy.signal import welch

from analysis.audio.wav import wav_bytes
from analysis.errors import Refusal
from analysis.lineup.samples import cut_samples, usable_stretches
from analysis.sources import Source
from analysis.spans import Span


@pytest.fixture(scope="module")
def line_up(members, runtime, tmp_path_factory):
    """A quiet, noisy, narrow-band suspect among clean wide-band foils."""
    samples, rate_hz = soundfile.read(members[0].source.path)
    noise = np.random.default_rng(0).normal(0, samples.std() / 8, len(samples))
    path = tmp_path_factory.mktemp("suspect") / "suspect.wav"
    soundfile.write(path, soxr.resample(samples + noise, rate_hz, 8000) / 10, 8000)
    sources = [Source.of(path), *(member.source for member in members[2:10:2])]
    return sources, *cut_samples(sources, [0] * 5, 6, runtime)


def test_every_sample_is_a_file_of_one_size_and_header(line_up):
    files = [wav_bytes(sound) for sound in line_up[1]]
    assert {len(file) for file in files} == {44 + 2 * 6 * 16000}
    assert len({file[:44] for file in files}) == 1


def test_level_noise_and_band_do_not_mark_the_suspect(line_up):
    samples = np.array([sound.samples for sound in line_up[1]])
    frames_db = 20 * np.log10(samples[:, 1600:-1600].reshape(5, -1, 400).std(axis=2))
    assert np.ptp(20 * np.log10(samples.std(axis=1))) < 1
    assert np.ptp(np.quantile(frames_db, 0.03, axis=1)) < 2.5
    hz, power = welch(samples, 16000)
    assert (power[:, hz > 4400].sum(axis=1) < 1e-5 * power.sum(axis=1)).all()


def test_too_little_speech_names_the_recording(line_up, runtime):
    with pytest.raises(Refusal, match=r"suspect\.wav has only"):
        cut_samples(line_up[0], [9, 0, 0, 0, 0], 6, runtime)


def test_long_pauses_are_shortened_and_a_later_start_skips_whole_phrases():
    speech = [Span(1, 3), Span(3.2, 5), Span(20, 22)]
    assert np.allclose(usable_stretches(speech), [(0.8, 5.2), (19.8, 22)])
    assert np.allclose(usable_stretches(speech, from_s=2), [(3, 5.2), (19.8, 22)])
