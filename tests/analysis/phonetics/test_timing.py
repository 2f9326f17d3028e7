import numpy as np
import pytest

from analysis.phonetics.pitch import track_pitch
from analysis.phonetics.rhythm import aligned_rates, rhythm
from analysis.phonetics.segments import Segment, Segments
from analysis.phonetics.tempo import timing
from analysis.spans import Span
from tests.analysis.phonetics.signals import RATE_HZ, hush, syllables


def timed(samples, stretches=None):
    whole = [Span(0, len(samples) / RATE_HZ)]
    return timing(samples, RATE_HZ, track_pitch(samples, RATE_HZ), whole, stretches or whole)


def test_nuclei_are_a_syllable_apart_and_a_pause_slows_only_the_speaking_rate():
    found = timed(np.r_[syllables(4, 8), hush(1), syllables(4, 8)])
    assert np.concatenate(found.intervals_s) == pytest.approx([0.25] * 14, abs=0.015)
    assert found.pauses_s == pytest.approx([1], abs=0.1)
    tempo = found.tempo
    assert tempo["speaking_rate_per_s"] / tempo["articulation_rate_per_s"] == pytest.approx(
        0.8, abs=0.02
    )


@pytest.mark.parametrize("per_s", [3, 6])
def test_regular_syllables_give_their_own_rate(per_s):
    found = timed(syllables(per_s, 20)).tempo["articulation_rate_per_s"]
    assert found == pytest.approx(per_s, rel=0.03)


def test_silence_at_a_cut_is_not_a_pause():
    samples = np.r_[syllables(4, 8), hush(1), syllables(4, 8)]
    assert timed(samples, [Span(0, 2.5), Span(2.5, 5)]).pauses_s == []


def test_rhythm_of_alternating_long_and_short_vowels():
    lengths_s = {"t": 0.1, "a": 0.1, "s": 0.05, "k": 0.05, "o": 0.3}
    phones, time_s = [], 0.0
    for text in "tasko" * 4:
        phones.append(Segment(time_s, time_s + lengths_s[text], text))
        time_s = phones[-1].end_s
    values = rhythm(Segments(phones=tuple(phones)))
    assert values["percent_v"] == pytest.approx(100 * 0.4 / 0.6)
    assert values["npvi_v"] == pytest.approx(100)
    assert values["rpvi_c_ms"] == pytest.approx(0, abs=1e-6)
    rates = aligned_rates(Segments(phones=tuple(phones)), [Span(0, time_s)])
    assert rates["aligned_articulation_rate_per_s"] == pytest.approx(8 / 2.4, rel=1e-4)


def test_a_tier_of_vowels_alone_gives_no_rhythm():
    phones = tuple(Segment(n, n + 0.1, "a") for n in range(10))
    assert set(rhythm(Segments(phones=phones)).values()) == {None}
