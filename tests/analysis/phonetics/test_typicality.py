import numpy as np
import pytest

from analysis.errors import Refusal
from analysis.phonetics.imported import read_population_table
from analysis.phonetics.results import Channel, Measure, Voice
from analysis.phonetics.standings import Exhibit, GroupStanding
from analysis.phonetics.typicality import Reference

KEY = "f0.median_hz"


def population(shift_hz=0.0, speakers=41):
    """Speakers from 80 to 160 Hz, whose two sessions are a few hertz apart."""
    values = np.repeat(np.linspace(80, 160, speakers), 2) + shift_hz
    values += np.random.default_rng(0).normal(0, 3, len(values))
    names = [str(n // 2) for n in range(len(values))]
    return Reference("", names, ["a", "b"] * speakers, {KEY: values.tolist()})


def sentence(questioned_hz, known_hz, references):
    voices = [
        Voice(60, 60, Channel(0, 8000, 30), "", {"f0": Measure({"median_hz": hz})}, [])
        for hz in (questioned_hz, known_hz)
    ]
    sides = zip(("questioned", "known"), "qk", voices, references, strict=True)
    return GroupStanding("f0", [Exhibit(*side) for side in sides]).sentence


def test_the_sentence_gives_similarity_and_typicality():
    both = [population(), population()]
    assert "usual for one speaker" in sentence(120, 121, both)
    assert "both are common" in sentence(120, 121, both)
    assert "rarely shows" in sentence(120, 170, both)
    assert "known value is unusually high (percentile: above all)" in sentence(120, 170, both)


def test_a_shift_that_the_channel_gives_everyone_is_not_a_difference():
    shifted = [population(30), population()]
    assert "usual for one speaker" in sentence(150, 120, shifted)
    assert "rarely shows" in sentence(120, 120, shifted)


@pytest.mark.parametrize("reference", [None, population(speakers=5)])
def test_without_enough_speakers_nothing_is_claimed(reference):
    text = sentence(120, 121, [reference, reference])
    assert "no population data" in text and "one speaker" not in text


def test_a_speaker_with_many_recordings_counts_once():
    speakers = [*"abcdefghi", *["j"] * 50]
    reference = Reference("", speakers, speakers, {KEY: [100.0] * 9 + [200.0] * 50})
    assert reference.percentile(KEY, 150) == pytest.approx(90)


def test_real_token_tables_are_read_in_their_own_notations(shared):
    tables = shared / "reference/tables"
    men = read_population_table(tables / "pb52.csv", "pb52.csv", ["sex=M", "type=m"]).reference
    assert len(men.speakers) == 33
    # Peterson and Barney's published mean for men.
    assert np.mean(men.values["vowels.i:f2_hz"]) == pytest.approx(2290, abs=10)
    everyone = read_population_table(tables / "qb_vowels.csv", "qb_vowels.csv").reference
    assert everyone.percentile("vowels.ɑɹ:f1_hz", 200) == 0
    assert "mixed_sexes" in {caveat.code for caveat in everyone.caveats}


def test_published_statistics_give_normal_percentiles(tmp_path):
    (tmp_path / "t.csv").write_text("Measure;Vowel;Mean;SD\nmedian f0;;110,5;10\nF1;KIT;400;40\n")
    reference = read_population_table(tmp_path / "t.csv", "t.csv").reference
    assert reference.percentile(KEY, 120.5) == pytest.approx(84.13, abs=0.01)
    assert reference.percentile("vowels.ɪ:f1_hz", 400) == 50


def test_every_bad_row_is_named_and_missing_values_are_not_bad(tmp_path):
    (tmp_path / "t.csv").write_text("speaker,vowel,f1\na,i,high\nb,i,NA\n,i,300\n")
    problems = read_population_table(tmp_path / "t.csv", "t.csv").problems
    assert [problem.split(":")[0] for problem in problems] == ["t.csv, row 2", "t.csv, row 4"]


def test_a_table_with_no_known_measure_is_refused(tmp_path):
    (tmp_path / "t.csv").write_text("speaker,height\na,180\n")
    with pytest.raises(Refusal, match="no column of measurements"):
        read_population_table(tmp_path / "t.csv", "t.csv")
