from dataclasses import replace

import pytest
import soundfile
import soxr

from analysis.errors import Refusal
from analysis.long_term import TELEPHONE_HZ, WIDE_HZ
from analysis.manifest import read_manifest
from analysis.search.duplicates import check_labels
from analysis.search.ranking import search
from analysis.sources import Source
from analysis.spans import Span


@pytest.fixture(scope="module")
def men(shared):
    """Two recordings, cut to 15 s, of each of twelve real speakers."""
    found = {}
    for member in read_manifest(shared / "speech" / "manifest.csv").checked():
        if member.metadata["sex"] == "M":
            cut = replace(member, source=replace(member.source, spans=(Span(0, 15),)))
            found.setdefault(member.speaker, []).append(cut)
    return [member for own in list(found.values())[:12] for member in own[:2]]


def test_with_no_model_ten_seconds_find_far_more_speakers_than_the_one_of_chance(members, runtime):
    firsts = [search(m.source, members[::2], runtime).leads[0].speaker for m in members[1::2]]
    assert sum(first == m.speaker for first, m in zip(firsts, members[1::2], strict=True)) >= 8


def test_the_model_finds_a_real_speaker_over_the_telephone(men, runtime, speaker_model, tmp_path):
    samples, rate_hz = soundfile.read(men[1].source.path, frames=15 * 16000)
    soundfile.write(tmp_path / "call.wav", soxr.resample(samples, rate_hz, 8000), 8000, "GSM610")
    with_model = replace(runtime, speaker_model=speaker_model)
    ranking = search(Source.of(tmp_path / "call.wav"), men[:12:2], with_model)
    assert (ranking.system, ranking.band_hz) == ("embedding", TELEPHONE_HZ)
    assert ranking.leads[0].speaker == men[1].speaker
    assert "not evidence" in ranking.caveats[0].text


def test_criteria_narrow_the_list_without_changing_a_score(members, runtime):
    whole = search(members[1].source, members[::2], runtime)
    wanted = f"speaker={members[4].speaker}"
    (lead,) = search(members[1].source, members[::2], runtime, where=[wanted]).leads
    assert whole.band_hz == WIDE_HZ
    assert lead.score == next(one.score for one in whole.leads if one.speaker == lead.speaker)


def test_a_tiny_corpus_is_refused(members, runtime):
    with pytest.raises(Refusal, match="at least 5 speakers"):
        search(members[0].source, members[:4], runtime)


def test_planted_label_faults_are_found_and_a_clean_corpus_is_left_alone(men, runtime):
    def raised(members):
        doubts = check_labels(members, runtime).doubts
        return {(d.kind, *sorted([d.first.speaker, d.second.speaker])) for d in doubts}

    assert raised(men) == set()
    first, other = men[0].speaker, men[2].speaker
    assert ("duplicate", first, "new") in raised([replace(men[0], speaker="new"), *men[1:]])
    moved = [replace(men[0], speaker=other), *men[1:]]
    assert ("mislabelled", *sorted([first, other])) in raised(moved)
    assert ("copy", first, first) in raised([*men, replace(men[0], session="another day")])
