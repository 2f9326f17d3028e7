import numpy as np
import pytest

from analysis.comparison.settings import Declared
from analysis.labels.tiers import Item, Tier
from analysis.phonetics.caveats import with_caveats
from analysis.phonetics.voice import measure_voice
from analysis.spans import Span
from tests.analysis.phonetics.signals import RATE_HZ, hush, vowel

TIERS = [Tier("phones", (Item(0.5, 1, "a"), Item(1, 1.2, "s")))]


def utterance():
    times_s = np.arange(3200) / RATE_HZ
    hiss = 0.1 * np.sin(2 * np.pi * 6000 * times_s) + np.random.default_rng(0).normal(0, 0.01, 3200)
    return np.r_[hush(0.5), vowel() * np.geomspace(0.01, 3, 8000), hiss, hush(0.5)].astype(
        np.float32
    )


def measured(samples, rate_hz=RATE_HZ, **options):
    return measure_voice(samples, rate_hz, [Span(0.5, 1.2)], tiers=TIERS, **options)


def codes(voice, name, **declared):
    return {c.code for c in with_caveats(voice, Declared(**declared)).measures[name].caveats}


def test_clean_wideband_audio_has_every_measure_and_no_channel_caveat():
    voice = measured(utterance(), codec="pcm_s16le")
    assert voice.measures["fricatives"].values["s:centre_hz"] == pytest.approx(6000, abs=60)
    assert voice.measures["phonation"].values["jitter_percent"] < 0.5
    assert voice.measures["phonation"].values["hnr_db"] > 20
    assert codes(voice, "f0") == {"f0_short"}
    assert codes(voice, "phonation") == codes(voice, "vowels") == set()


def test_a_held_vowel_is_not_taken_for_noise():
    voice = measure_voice(vowel(seconds=1), RATE_HZ, [Span(0, 1)])
    assert voice.measures["phonation"].values["shimmer_percent"] < 1


def test_the_telephone_withholds_fricatives_and_f4_and_warns_of_f1():
    voice = measured(utterance()[::2], 8000, codec="gsm_ms")
    assert "would describe the channel" in voice.measures["fricatives"].withheld
    assert set(voice.measures["fricatives"].values.values()) == {None}
    assert "gsm_ms" in voice.measures["phonation"].withheld
    assert voice.measures["long_term_formants"].values["f4_mean_hz"] is None
    assert "formants_telephone" in codes(voice, "vowels")
    assert "f0_telephone" in codes(voice, "f0")


def test_noise_withholds_phonation():
    samples = utterance()
    noisy = samples + np.random.default_rng(1).normal(0, 0.04, len(samples)).astype(np.float32)
    assert "above the noise" in measured(noisy).measures["phonation"].withheld


def test_declared_style_and_effort_raise_their_caveats():
    voice = measured(utterance())
    assert "tempo_reading" in codes(voice, "tempo", style="read")
    assert "formants_effort" in codes(voice, "vowels", effort="shouted")
    assert codes(voice, "tempo", style="conversation", effort="normal") == set()


def test_clipped_stretches_are_left_out():
    samples = np.r_[vowel(110), np.clip(20 * vowel(220, seconds=1), -1, 1)]
    voice = measure_voice(samples, RATE_HZ, [Span(0, 1.5)])
    assert voice.measures["f0"].values["p95_hz"] == pytest.approx(110, rel=0.02)


def test_speech_that_was_cut_at_its_pauses_has_no_pause_measures():
    spans = [Span(2 * n, 2 * n + 0.85) for n in range(2)]
    assert "too short" in measured(utterance(), spans=spans).measures["pauses"].withheld
