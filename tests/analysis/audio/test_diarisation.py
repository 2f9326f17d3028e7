from dataclasses import replace

import numpy as np
import pytest

from analysis.audio.sound import Sound, keep
from analysis.audio.speech import detect_speech
from analysis.diarisation import diarise
from analysis.errors import Refusal
from analysis.spans import Span, intersect, total_s


def reader(samples):
    return lambda span: Sound(keep(samples, 16000, [span]), 16000)


@pytest.mark.parametrize("with_model", [False, True])
def test_two_talkers_taking_turns_are_told_apart(talkers, runtime, speaker_model, with_model):
    talk = np.where(np.arange(320000) // 64000 % 2, talkers[1], talkers[0])
    runtime = replace(runtime, speaker_model=speaker_model if with_model else None)
    first, second = diarise(reader(talk), detect_speech(talk, 16000), 2, runtime).turns
    assert intersect(first, second) == []
    for found, starts_s in ((first, (0, 8, 16)), (second, (4, 12))):
        right = intersect(found, [Span(start_s, start_s + 4) for start_s in starts_s])
        assert total_s(right) > (0.85 if with_model else 0.8) * total_s(found) > 4


def test_one_talker_keeps_short_pauses_within_a_turn(runtime):
    found = diarise(None, [Span(0, 1), Span(1.3, 2), Span(4, 5)], 1, runtime)
    assert found.turns == [[Span(0, 2), Span(4, 5)]]


@pytest.mark.parametrize("speech", [[], [Span(0, 1)]])
def test_too_little_speech_is_refused(runtime, speech):
    with pytest.raises(Refusal, match="by ear"):
        diarise(None, speech, 2, runtime)
