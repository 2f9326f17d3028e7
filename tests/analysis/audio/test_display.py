import io

import numpy as np
import parselmouth
import pytest
from PIL import Image

from analysis.audio.working_copy import open_working_copy
from analysis.display import spectrogram
from analysis.display.tracks import tracks
from analysis.display.waveform import waveform
from analysis.spans import Span
from tests.analysis.audio.signals import tone, written


def copy_of(samples, folder):
    return open_working_copy(written(folder / "a.wav", samples), folder)


@pytest.mark.parametrize("window_s", [0.005, 0.03])
def test_the_spectrogram_is_praats(talkers, tmp_path, window_s):
    praat = parselmouth.Sound(talkers[0][:48000], 16000).to_spectrogram(window_s, 5000, 0.002, 5)
    span = Span(praat.xs()[0] - praat.dx / 2, praat.xs()[-1] + praat.dx / 2)
    copy = copy_of(talkers[0], tmp_path)
    ours = spectrogram.power_db(copy, span, praat.nx, window_s=window_s, top_hz=5000)
    # Praat sums FFT bins into bands whose stated centres are half a bin low.
    hz = spectrogram.row_centres_hz(5000)
    theirs = np.array([np.interp(hz, praat.ys(), frame) for frame in praat.values.T])
    theirs = 10 * np.log10(theirs + 1e-30)
    shown = theirs > theirs.max() - 60
    gap = (ours - theirs)[shown]
    assert np.median(abs(gap - np.median(gap))) < 0.7


def test_a_tone_is_black_at_its_own_time_and_height(tmp_path):
    copy = copy_of(np.r_[np.zeros(16000), tone(2000, 1)], tmp_path)
    level_db = spectrogram.power_db(copy, Span(0, 2), 200, window_s=0.005, top_hz=10000)
    png = spectrogram.picture(level_db, top_hz=10000, range_db=50)
    grey = np.asarray(Image.open(io.BytesIO(png)))
    assert grey[:, :99].min() == 255
    assert np.flatnonzero(grey[:, 150] < 20).mean() == pytest.approx(0.8 * spectrogram.ROWS, abs=2)


@pytest.mark.parametrize("span", [Span(0, 60), Span(29, 31), Span(29.99, 30.01)])
def test_one_loud_sample_shows_at_every_zoom(tmp_path, span):
    samples = np.zeros(60 * 16000)
    samples[30 * 16000] = -0.5
    shown = waveform(copy_of(samples, tmp_path), span, 400)
    assert min(shown.low) == -0.5
    assert np.argmin(shown.low) == pytest.approx(len(shown.low) / 2, abs=1)


def test_tracks_lie_on_the_recordings_timeline(tmp_path):
    buzz = sum(tone(120 * k, 1, level=0.1 / k) for k in range(1, 30))
    copy = copy_of(np.r_[np.zeros(14 * 16000), buzz, np.zeros(16000)], tmp_path)
    found = tracks(copy, Span(14.4, 14.42))
    assert (found.times_s[0], found.times_s[-1]) == pytest.approx((14, 15), abs=0.04)
    assert np.median(found.f0_hz) == pytest.approx(120, abs=1)
