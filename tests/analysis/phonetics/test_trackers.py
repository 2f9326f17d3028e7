import numpy as np
import pytest
import soundfile

from analysis.phonetics.formants import long_term_formants
from analysis.phonetics.pitch import track_pitch
from tests.analysis.phonetics.signals import MAN_HZ, RATE_HZ, telephone, vowel


@pytest.mark.parametrize("f0_hz", [58, 90, 150, 260, 440])
@pytest.mark.parametrize("channel", [np.asarray, telephone])
def test_f0_is_found_with_no_range_given_even_without_its_fundamental(f0_hz, channel):
    track = track_pitch(channel(vowel(f0_hz)), RATE_HZ)
    assert np.median(track.voiced_hz) == pytest.approx(f0_hz, rel=0.01)
    assert track.floor_hz < f0_hz < track.ceiling_hz


@pytest.mark.parametrize(
    "samples",
    [np.zeros(0), np.ones(1), np.zeros(8000), np.random.default_rng(0).normal(size=16000)],
)
def test_silence_and_noise_have_no_f0_and_no_formants(samples):
    assert not track_pitch(samples, RATE_HZ).voiced.any()
    assert long_term_formants(samples, RATE_HZ).means_hz == (None,) * 4


def test_a_range_that_is_given_is_kept_to():
    assert (track_pitch(vowel(220), RATE_HZ, ceiling_hz=150).f0_hz <= 150).all()


def test_f0_agrees_with_the_laryngograph(shared):
    gross = found = voiced = 0
    for path in sorted((shared / "reference/f0").glob("*.wav")):
        truth, track = np.loadtxt(path.with_suffix(".f0ref")), track_pitch(*soundfile.read(path))
        ours = track.f0_hz[
            np.rint(1.5 * np.arange(len(truth))).astype(int).clip(0, len(track.f0_hz) - 1)
        ]
        both = (ours > 0) & (truth > 0)
        gross += (np.abs(ours[both] / truth[both] - 1) > 0.2).sum()
        found, voiced = found + both.sum(), voiced + (truth > 0).sum()
    assert gross / found < 0.005
    assert found / voiced > 0.9


@pytest.mark.parametrize("size", [0.9, 1.0, 1.2])
def test_the_ceiling_follows_the_size_of_the_vocal_tract(size):
    formants_hz = [size * hz for hz in MAN_HZ]
    track = long_term_formants(vowel(110, formants_hz), RATE_HZ, bandwidth_hz=8000)
    assert track.means_hz == pytest.approx(formants_hz[:4], rel=0.05)


def test_the_telephone_band_leaves_three_formants():
    *found, fourth = long_term_formants(telephone(vowel(110)), RATE_HZ, bandwidth_hz=3400).means_hz
    assert found == pytest.approx(MAN_HZ[:3], rel=0.08)
    assert fourth is None
