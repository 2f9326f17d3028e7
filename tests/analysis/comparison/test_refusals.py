from dataclasses import replace

import numpy as np
import pytest
import soundfile

from analysis.audio.decode import read
from analysis.comparison.population import screen
from analysis.comparison.rescore import from_scores
from analysis.comparison.settings import Declared
from analysis.conditions.recipe import Codec, Noise, Recipe
from analysis.conditions.simulation import simulate
from analysis.errors import Refusal
from analysis.plain import as_plain
from analysis.sources import Source
from analysis.spans import Span
from analysis.synthetic import record_all, voice

TELEPHONE = Recipe(band_hz=(300, 3400), noise=Noise(15), codecs=(Codec("gsm"),))


def saved(samples, path):
    soundfile.write(path, samples, 16000)
    return Source.of(path)


def telephoned_part(source, path):
    return saved(simulate(read(source, 16000), TELEPHONE, 0).samples[17_001:], path)


def test_too_few_speakers_are_refused(run, takes, members):
    names = sorted({member.speaker for member in members})[:19]
    with pytest.raises(Refusal, match="19 speakers with two recording sessions"):
        run([takes["call"]], [takes["interview"]], [m for m in members if m.speaker in names])


def test_two_files_are_not_two_recording_sessions(run, takes, members):
    with pytest.raises(Refusal, match="0 speakers with two recording sessions"):
        run([takes["call"]], [takes["interview"]], [replace(m, session="1") for m in members])


@pytest.mark.parametrize(
    "samples",
    [
        np.zeros(80_000),
        np.random.default_rng(0).normal(0, 0.1, 80_000),
        0.3 * np.sin(np.arange(80_000) / 5),
    ],
    ids=["silence", "noise", "tone"],
)
def test_what_is_not_speech_is_refused(run, takes, tmp_path, samples):
    with pytest.raises(Refusal, match=r"empty.wav has no speech"):
        run([saved(samples, tmp_path / "empty.wav")], [takes["interview"]])


def test_under_a_second_of_speech_is_refused(run, takes):
    with pytest.raises(Refusal, match="at least 1 s"):
        run([replace(takes["call"], spans=(Span(1, 1.8),))], [takes["interview"]])


def test_the_same_audio_on_both_sides_is_refused(run, takes, tmp_path):
    call = takes["call"]
    copies = [replace(call, spans=(Span(2, 8),)), telephoned_part(call, tmp_path / "copy.wav")]
    for copy in (call, *copies):
        with pytest.raises(Refusal, match="hold the same audio"):
            run([call], [copy])


def test_the_cases_own_speakers_are_taken_out(takes, members, runtime, tmp_path):
    exhibit = telephoned_part(members[0].source, tmp_path / "exhibit.wav")
    named = members[-1].speaker
    kept, excluded, caveats = screen(members, [exhibit, takes["call"]], [named], runtime)
    gone = {members[0].speaker, named}
    assert {each.speaker for each in excluded} == gone
    assert {member.speaker for member, _ in kept} == {m.speaker for m in members} - gone
    assert len(caveats) == 2


def test_a_misspelt_case_speaker_is_not_passed_over(members, runtime):
    with pytest.raises(Refusal, match="no speaker called nobody"):
        screen(members, [], ["nobody"], runtime)


def test_two_women_against_a_population_of_men_get_no_lr(run, takes):
    (finding,) = run([takes["woman"]], [takes["other woman"]]).findings
    assert finding.log10_lr is None
    assert finding.no_lr.code == "outside_population"


def test_the_upper_bound_falls_for_voices_near_the_populations_edge(run, takes, tmp_path):
    def finding_of(questioned, known):
        result = run([questioned], [known])
        assert from_scores(as_plain(result)) == pytest.approx([result.findings[0].log10_lr], 0.01)
        return result.findings[0], result.validations[0].bounds

    usual, _ = finding_of(takes["call"], takes["interview"])
    assert usual.bound_share == 1
    high = replace(voice(22), pitch=1.55)
    sessions = enumerate(record_all([(high, 1), (high, 2)], seconds=10))
    edge, bounds = finding_of(*(Source.of(t.write(tmp_path / f"{n}.wav")) for n, t in sessions))
    assert 0 < edge.log10_lr < min(bounds.upper_log10, edge.unbounded_log10_lr)
    assert max(edge.interval.high, *(each.log10_lr for each in edge.systems)) == edge.log10_lr
    assert "near_edge_of_population" in [caveat.code for caveat in edge.caveats]


@pytest.mark.parametrize(
    ("declared", "code"),
    [(Declared(sex="female"), "sex_differs"), (Declared(language="fr"), "language_differs")],
)
def test_a_declared_difference_gives_no_lr(run, takes, declared, code):
    result = run([takes["call"]], [takes["interview"]], declared={"call.wav": declared})
    assert result.findings[0].no_lr.code == code


def test_what_cannot_be_simulated_is_said_not_to_be_validated(run, takes):
    declared = {
        "call.wav": Declared("Male", "en-GB", "conversation", "shouted", "2009-05-01"),
        "interview.wav": Declared("m", "English", "read", "normal", "2021"),
    }
    (finding,) = run([takes["call"]], [takes["interview"]], declared=declared).findings
    assert finding.log10_lr is not None
    assert {c.code for c in finding.caveats if c.code.endswith("not_validated")} == {
        "style_not_validated",
        "effort_not_validated",
        "time_not_validated",
    }


def test_an_unknown_system_is_refused(run, takes):
    with pytest.raises(Refusal, match="no system called voiceprint"):
        run([takes["call"]], [takes["interview"]], systems=("voiceprint",))
