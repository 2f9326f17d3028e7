from dataclasses import replace

import numpy as np
import pytest

from analysis.audio.decode import read
from analysis.labels.read import read_labels
from analysis.labels.tiers import Item, Tier
from analysis.phonetics.alignment import align
from analysis.phonetics.annotation import alignment_caveats, annotated
from analysis.phonetics.segments import Segment, segments_from_tiers
from analysis.sources import Source

SENTENCE = "He turned sharply, and faced Gregson across the table."


@pytest.fixture
def arctic(shared):
    return Source.of(shared / "reference/aligned/arctic_a0009.wav")


def transcribed(source, *items):
    return replace(source, tiers=(Tier("transcript", tuple(Item(*item) for item in items)),))


def test_boundaries_agree_with_outside_labels(arctic, runtime):
    found = segments_from_tiers(
        annotated(transcribed(arctic, (0, 3, SENTENCE)), runtime.cache).tiers
    )
    lines = arctic.path.with_name("arctic_a0009_phone.lab").read_text().splitlines()
    truth_s = np.array([int(line.split()[0]) / 1e7 for line in lines])
    errors_s = [np.abs(truth_s - phone.start_s).min() for phone in found.phones]
    assert [word.text for word in found.words][:3] == ["he", "turned", "sharply"]
    assert np.mean(errors_s) < 0.02


def test_an_unknown_word_does_not_sink_its_utterance_and_order_does_not_matter(arctic):
    sound, text = read(arctic), SENTENCE.replace("Gregson", "Greggsunn")
    first, _, again = (
        align(sound.samples, sound.rate_hz, [each])
        for each in (Segment(0, 3, text), Segment(0, 0.7, "he turned"), Segment(0, 3, text))
    )
    assert first.guessed == ["greggsunn"] and not first.failed
    assert len(first.words) == 9
    assert again == first


def test_an_utterance_that_cannot_fit_is_reported_and_the_rest_are_kept(arctic, runtime):
    source = transcribed(arctic, (0, 3, SENTENCE), (3, 3.05, SENTENCE))
    source = annotated(source, runtime.cache)
    assert len(segments_from_tiers(source.tiers).words) == 9
    assert "1 of 2" in alignment_caveats(source)[0].text


def test_another_language_is_not_forced_onto_english_phones(arctic, runtime):
    source = annotated(
        transcribed(arctic, (0, 3, "odwrócił się gwałtownie i spojrzał")), runtime.cache
    )
    assert not segments_from_tiers(source.tiers).phones
    assert [caveat.code for caveat in alignment_caveats(source)] == ["not_english"]


def test_a_long_utterance_is_aligned_in_pieces(shared):
    path = shared / "speech/audio/2412-153948.opus"
    items = read_labels(path.with_suffix(".TextGrid"))[0].items[:4]
    whole = Segment(0, items[-1].end_s, " ".join(item.text for item in items))
    found = align(read(Source.of(path), 16000).samples, 16000, [whole])
    assert [word.text for word in found.words] == whole.text.split()
    last = found.words[-len(items[-1].text.split())]
    assert items[-1].start_s <= last.start_s <= items[-1].start_s + 1
