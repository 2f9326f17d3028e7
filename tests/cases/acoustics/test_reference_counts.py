"""Imported counts have no times, and must still reach each excerpt as a fair sample."""

from collections import Counter

import numpy as np
import pytest
import soundfile

from cases import corpora, populations
from cases.acoustics import labels
from tests.analysis.phonetics.signals import RATE_HZ, vowel
from tests.fixtures.listening import imported

SPEAKERS = 40


@pytest.fixture
def dealt(analyst, case, tmp_path):
    """Gives each speaker's tiers, a file each, where all have 50 + 50 tokens in one session."""

    def deal(files, variable="t", variants=("ʔ", "t")):
        for speaker, file in np.ndindex(SPEAKERS, files):
            path = tmp_path / "corpus" / str(speaker) / "a" / f"{file}.wav"
            path.parent.mkdir(parents=True, exist_ok=True)
            soundfile.write(path, vowel(300 + speaker + file / 4, seconds=0.05), RATE_HZ)
        corpus = corpora.import_path(tmp_path / "corpus", name="c", licence="Tests")
        rows = [f"{n},a,{variable},{v},50,60" for n in range(SPEAKERS) for v in variants]
        header = "speaker,session,variable,variant,count,speech_s"
        imported(corpus, "\n".join([header, *rows]), "counts")
        population = populations.freeze(analyst, case, corpus, name="All", rationale="A test.")
        members = labels.members(population, labels.freeze([], population, with_tokens=True))
        return [
            [tier for m in members if m.speaker == str(n) for tier in m.source.tiers]
            for n in range(SPEAKERS)
        ]

    return deal


def test_every_file_of_a_session_takes_a_part_and_no_token_counts_twice(dealt):
    for tiers in dealt(3):
        assert len(tiers) == 3 and all(tier.items for tier in tiers)
        assert Counter(item.text for tier in tiers for item in tier.items) == {"[ʔ]": 50, "[t]": 50}


def test_an_excerpts_share_varies_as_that_of_ten_tokens_does(dealt):
    shares = [np.mean([item.text == "[t]" for item in tier.items[:10]]) for (tier,) in dealt(1)]
    hypergeometric_sd = np.sqrt(0.25 / 10 * 90 / 99)
    assert np.std(shares) == pytest.approx(hypergeometric_sd, rel=0.3)


@pytest.mark.parametrize(
    ("files", "name"), [(1, "(filled_pause) per minute"), (2, "(filled_pause)")]
)
def test_a_rate_needs_a_session_of_one_file(dealt, files, name):
    speakers = dealt(files, "filled_pause", ("uh", "um"))
    assert {tier.name for tiers in speakers for tier in tiers} == {name}
