import numpy as np
import pytest
from scipy import signal

from analysis.audio.decode import read
from analysis.audio.speech import SpeechDetector, detect_speech
from analysis.sources import Source
from analysis.spans import Span, intersect, total_s
from tests.analysis.audio.signals import disagreement_s, noise, tone, written

PULSING = np.arange(80000) % 3200 < 1600


def share_found(speech, samples, rate_hz=16000):
    return total_s(intersect(speech, detect_speech(samples, rate_hz))) / total_s(speech)


@pytest.mark.parametrize(
    "samples",
    [
        np.zeros(0),
        np.zeros(1),
        np.zeros(80000),
        np.ones(80000),
        noise(5),
        noise(5) * PULSING,
        tone(150, 5),
        (tone(697, 5) + tone(1209, 5)) * PULSING,
        sum(tone(50 * k, 5) / k for k in range(1, 30)),
    ],
    ids=["empty", "sample", "silence", "offset", "noise", "bursts", "tone", "dialling", "hum"],
)
def test_what_is_not_speech_is_not_found(samples):
    assert detect_speech(samples, 16000) == []


@pytest.mark.parametrize("rate_hz", [8000, 44100, 48000])
def test_the_sample_rate_does_not_matter(talkers, rate_hz):
    speech = detect_speech(talkers[0], 16000)
    other = detect_speech(signal.resample_poly(talkers[0], rate_hz, 16000), rate_hz)
    assert 15 < total_s(speech) < 19.5
    assert disagreement_s(speech, other) < 0.15


def test_the_level_does_not_matter(talkers):
    assert disagreement_s(*(detect_speech(g * talkers[1], 16000) for g in (0.03, 3))) < 0.15


def test_a_talker_25_db_quieter_is_found(talkers):
    quiet_turns = np.arange(320000) // 48000 % 2 == 1
    mixed = np.where(quiet_turns, talkers[1] * 10 ** (-25 / 20), talkers[0])
    speech = intersect(detect_speech(talkers[1], 16000), [Span(t, t + 3) for t in (3, 9, 15)])
    assert share_found(speech, mixed + noise(20, level=0.0003)) > 0.9


def test_speech_is_found_through_noise_and_gsm(talkers, tmp_path):
    rumble = signal.lfilter([1], [1, -0.95], noise(20))
    noisy = talkers[1] + rumble * 0.03 / rumble.std()
    band = signal.butter(4, (300, 3400), "bandpass", fs=8000, output="sos")
    call = signal.sosfilt(band, signal.resample_poly(noisy, 1, 2))
    heard = read(written(tmp_path / "a.wav", call, 8000, "GSM610")).samples
    assert share_found(detect_speech(talkers[1], 16000), heard, 8000) > 0.8


def test_speech_is_found_in_an_echoing_room(talkers):
    response = noise(1) * 10 ** (-3 * np.arange(16000) / 16000)
    far = signal.fftconvolve(talkers[0], response)[:320000]
    assert share_found(detect_speech(talkers[0], 16000), far) > 0.9


def test_synthesised_speech_is_found(voice_files):
    sound = read(Source.of(voice_files["known"]))
    assert total_s(detect_speech(sound.samples, sound.rate_hz)) > 0.6 * sound.duration_s


def test_blocks_give_the_stretches_of_the_whole(talkers):
    long = np.concatenate([*talkers, np.zeros(240000), talkers[0]])
    detector = SpeechDetector(16000)
    for block in np.array_split(long, 37):
        detector.add(block)
    speech = detector.finish()
    assert speech == detect_speech(long, 16000)
    again = [Span(a + 55, b + 55) for a, b in detect_speech(talkers[0], 16000)]
    assert disagreement_s(intersect(speech, [Span(40.2, 75)]), again) < 0.8
