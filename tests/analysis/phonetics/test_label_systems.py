from pathlib import Path

import numpy as np
import pytest

from analysis.labels.tiers import Item, Tier
from analysis.metrics import eer
from analysis.phonetics.counting import count_tier
from analysis.phonetics.tokens import REVIEW_TIER, review_item
from analysis.sources import Source
from analysis.spans import Span
from analysis.systems.base import Speech, Training
from analysis.systems.catalogue import SYSTEMS
from tests.analysis.phonetics.signals import MAN_HZ, RATE_HZ, vowel

BAND_HZ = (0, 8000)


def spread(counts, duration_s):
    times = ((duration_s * (k + 0.5) / n, text) for text, n in counts.items() for k in range(n))
    return [Item(time_s, time_s, text) for time_s, text in times]


def speech_of(samples, tiers, spans=()):
    source = Source(Path(), "", "test", spans=spans, tiers=tuple(tiers))
    return Speech(samples, (Span(0, len(samples) / RATE_HZ),), BAND_HZ, BAND_HZ, source)


def error_rate(system, features):
    """Of 30 speakers with a questioned and a known recording each, fitted on the first 15."""
    background = system.background(features[:30])
    vectors = np.array([system.vector(background, each) for each in features])
    score = system.fit(Training(vectors[:30], np.arange(30) // 2, np.arange(30) % 2 == 0))
    return eer(score(vectors[30::2], vectors[31::2]).ravel(), np.eye(15, dtype=bool).ravel())


@pytest.mark.parametrize("name, word", [("vowels", "bud"), ("filled_pauses", "uh")])
def test_tokens_tell_speakers_apart_across_a_shift_of_condition(name, word):
    random, features = np.random.default_rng(0), []
    spans = [Span(0.1 * n, 0.1 * (n + 1)) for n in range(4)]
    tiers = [
        Tier(t, tuple(Item(*s, text) for s in spans))
        for t, text in (("words", word), ("phones", "ʌ"))
    ]
    for _ in range(30):
        own_hz = MAN_HZ * random.normal(1, 0.06, 7)
        for f1_shift in (1.2, 1.0):
            heard_hz = own_hz * np.r_[f1_shift, np.ones(6)]
            tokens = [vowel(200, heard_hz * random.normal(1, 0.015, 7), 0.1) for _ in spans]
            features.append(SYSTEMS[name].extract(speech_of(np.concatenate(tokens), tiers)))
    assert error_rate(SYSTEMS[name], features) < 0.15


def test_a_rejected_token_does_not_reach_the_system():
    phones = Tier("phones", (Item(0, 0.2, "a"), Item(0.2, 0.4, "o")))
    review = Tier(REVIEW_TIER, (review_item(Span(0, 0.2), "rejected", 5000, [[500] * 9] * 3),))
    found = SYSTEMS["vowels"].extract(speech_of(vowel(), [phones, review]))
    assert found["categories"].tolist() == ["o"]


@pytest.mark.parametrize("is_rate", [False, True])
def test_counts_tell_speakers_apart(is_rate):
    random, features = np.random.default_rng(0), []
    for share in random.uniform(0.02, 0.98, 30):
        for _ in range(2):
            glottal = int(random.binomial(80, share))
            counts = {"ʔ": glottal} | ({} if is_rate else {"t": 80 - glottal})
            tier = count_tier("t", spread(counts, 1), is_rate=is_rate)
            features.append(SYSTEMS["counts"].extract(speech_of(np.zeros(RATE_HZ), [tier])))
    assert error_rate(SYSTEMS["counts"], features) < 0.25


def test_only_the_counts_in_the_excerpt_are_used():
    tier = count_tier("t", spread({"ʔ": 20}, 10), is_rate=False)
    found = SYSTEMS["counts"].extract(speech_of(np.zeros(2 * RATE_HZ), [tier], (Span(4, 6),)))
    assert len(found["tokens"]) == 4


def test_a_rate_is_over_the_speech_that_has_labels():
    tier = count_tier("like", spread({"like": 20}, 10), is_rate=True)
    joined_to_another_file = speech_of(np.zeros(9 * RATE_HZ), [tier], (Span(0, 3),))
    found = SYSTEMS["counts"].extract(joined_to_another_file)
    assert len(found["tokens"]) / found["minutes"] == pytest.approx(120)


@pytest.mark.parametrize("name", ["f0", "ltfd", "tempo", "vowels", "filled_pauses", "counts"])
def test_a_system_with_nothing_to_measure_says_so(name):
    noise = np.random.default_rng(0).normal(0, 0.1, RATE_HZ).astype(np.float32)
    assert SYSTEMS[name].extract(speech_of(noise, [])) == {}
