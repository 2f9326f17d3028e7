import io
import json

import numpy as np
import parselmouth
import pytest
import soundfile
from django.core.management import CommandError, call_command
from scipy.signal import lfilter, welch

from analysis.disguise.voice import Disguise, disguise

RATE_HZ = 16000


def vowel(seconds=1.0):
    """120 Hz, with formants every 1,000 Hz from 600."""
    samples = (np.arange(round(seconds * RATE_HZ)) % 133 == 0).astype(float)
    for formant_hz in range(600, 8000, 1000):
        pole = np.exp(np.pi * (2j * formant_hz - 90) / RATE_HZ)
        samples = lfilter([1], np.poly([pole, pole.conjugate()]).real, samples)
    samples = lfilter([1], [1, -0.95], samples - samples.mean())
    return (0.3 * samples / np.abs(samples).max()).astype(np.float32)


def f0_and_f2_hz(samples, size=1.0):
    sound = parselmouth.Sound(samples.astype(float), RATE_HZ)
    formants = sound.to_formant_burg(maximum_formant=5100 / size)
    f2_hz = [formants.get_value_at_time(2, time_s) for time_s in formants.xs()]
    return np.median(sound.to_pitch().selected_array["frequency"]), np.nanmedian(f2_hz)


def run(*arguments):
    out = io.StringIO()
    call_command("disguise", *map(str, arguments), "--json", stdout=out, stderr=io.StringIO())
    return json.loads(out.getvalue())


@pytest.mark.parametrize(("size", "pitch"), [(0.8, 1), (1, 1.5), (1.2, 0.75), (0.85, 1.3)])
def test_size_and_pitch_move_independently(size, pitch):
    changed = disguise(vowel(), RATE_HZ, Disguise(size, pitch))
    assert len(changed) == RATE_HZ
    assert f0_and_f2_hz(changed, size) == pytest.approx((120.3 * pitch, 1600 / size), rel=0.03)


def test_tilt_is_in_decibels_an_octave():
    noise = np.random.default_rng(0).normal(0, 0.05, 2 * RATE_HZ).astype(np.float32)
    tilted = disguise(noise, RATE_HZ, Disguise(tilt_db_per_octave=-3))
    gain_db = 10 * np.log10(welch(tilted, RATE_HZ)[1] / welch(noise, RATE_HZ)[1])
    assert gain_db[64] - gain_db[16] == pytest.approx(-6, abs=0.3)


@pytest.mark.parametrize("roughness", [-0.7, 0.7])
def test_roughness_lowers_harmonicity(roughness):
    def harmonicity_db(samples):
        return np.median(parselmouth.Sound(samples.astype(float), RATE_HZ).to_harmonicity().values)

    rough = disguise(vowel(), RATE_HZ, Disguise(roughness=roughness))
    assert harmonicity_db(rough) < 15 < 25 < harmonicity_db(vowel())


def test_a_long_recording_is_disguised_to_its_end_and_keeps_its_timing():
    bursts = np.tile(np.r_[vowel(), np.zeros(RATE_HZ, np.float32)], 12)
    seconds = disguise(bursts, RATE_HZ, Disguise(0.8, 1.5)).reshape(24, RATE_HZ)
    assert seconds[1::2, 800:-800].std() < 1e-4
    assert f0_and_f2_hz(seconds[22], 0.8) == pytest.approx((180, 2000), rel=0.03)


@pytest.mark.parametrize("samples", [np.zeros(4000), np.array([0.1, -0.1, 0.2])])
def test_silence_and_a_few_samples_come_through(samples):
    changed = disguise(samples.astype(np.float32), 8000, Disguise(0.8, 1.2, 2, 0.5))
    assert len(changed) == len(samples) and np.isfinite(changed).all()


@pytest.mark.parametrize("suffix", [".wav", ".flac", ".ogg", ".MP3"])
def test_the_command_disguises_every_channel_and_drops_the_tags(tmp_path, suffix):
    original, copy = tmp_path / "in.wav", tmp_path / f"out{suffix}"
    with soundfile.SoundFile(original, "w", RATE_HZ, 2) as file:
        file.artist = "Witness Seven"
        file.write(np.c_[vowel(), -vowel()])
    before = original.read_bytes()
    result = run(original, copy, "--pitch", 1.4, "--size", 0.9)
    assert b"Witness Seven" in before and b"Witness" not in copy.read_bytes()
    assert original.read_bytes() == before
    for channel in soundfile.read(copy)[0].T:
        assert f0_and_f2_hz(channel)[0] == pytest.approx(168, rel=0.03)
    assert [caveat["code"] for caveat in result["caveats"]] == ["reversible", "accent_remains"]


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("in.wav", ["--pitch", "1.2"], "replace the original"),
        ("out.txt", ["--pitch", "1.2"], "End its name"),
        ("out.wav", ["--pitch", "0"], "pitch of 0"),
        ("out.wav", ["--size", "nan"], "size of nan"),
        ("out.wav", ["--size", "0.9", "--channel", "2"], "no channel 2"),
        ("in.wav/out.wav", ["--size", "0.9"], "Cannot write"),
        ("out.wav", [], "Give --pitch"),
    ],
)
def test_the_command_refuses_with_the_cause_and_writes_nothing(tmp_path, name, options, cause):
    soundfile.write(tmp_path / "in.wav", vowel(0.3), RATE_HZ)
    with pytest.raises(CommandError, match=cause):
        run(tmp_path / "in.wav", tmp_path / name, *options)
    assert [path.name for path in tmp_path.iterdir()] == ["in.wav"]
