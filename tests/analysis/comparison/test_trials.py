from dataclasses import asdict

import numpy as np
import pytest

from analysis.comparison.design import Reference, lay_out
from analysis.comparison.imported import validate_scores
from analysis.comparison.ladder import FULL_BAND_HZ
from analysis.comparison.record import validation_record
from analysis.comparison.results import Finding
from analysis.comparison.trials import trials_csv
from analysis.comparison.weighing import weigh
from analysis.errors import Refusal
from tests.analysis.comparison.planted import SIZE, Population


def record(system):
    return validation_record(system, FULL_BAND_HZ, [])


def finding(population, system, questioned, known):
    pair = population.recording(questioned), [population.recording(known)]
    return weigh(Finding(["q"], "suspect", ["k"], 0, [], [], []), system, record(system), *pair)


def codes(result):
    return {caveat.code for caveat in result.caveats}


def test_a_same_speaker_trial_pairs_two_recording_sessions(runtime):
    population = Population(runtime, sessions=3)
    design = lay_out(population.questioned, population.known, seed=0)
    assert design.same.sum() == 24 * 3 * 2
    assert (~design.same).sum() == 24 * 3 * 23 * 3
    for row, column in zip(design.rows[design.same], design.columns[design.same], strict=True):
        assert design.questioned[row].session != design.known[column].session


def test_pooled_known_recordings_are_validated_pooled(runtime):
    population = Population(runtime, sessions=3)
    single, pooled = population.validated(), population.validated(pooled=2)
    design = pooled.design
    assert design.same.sum() == 24 * 3
    for row, column in zip(design.rows[design.same], design.columns[design.same], strict=True):
        sessions = {design.known[index].session for index in design.enrolments[column]}
        assert len(sessions - {design.questioned[row].session}) == 2
    assert record(pooled).cllr < record(single).cllr


def test_recordings_that_serve_on_both_sides_meet_once(runtime):
    everyone = Population(runtime).known
    assert len(lay_out(everyone, everyone, seed=0).rows) == 48 * 47 / 2


def test_a_trial_that_cannot_be_scored_is_kept_with_a_flag(runtime):
    population = Population(runtime)
    silent = population.recording(np.zeros(SIZE), problem="It has no speech.")
    population.questioned[0] = Reference(silent, "s0", "0")
    validation = record(population.validated())
    trials = validation.trials
    assert len(trials.flag) == 48 * 47
    assert {lr for lr, flag in zip(trials.log10_lr, trials.flag, strict=True) if flag} == {0}
    assert validation.unscored_trials == 47
    assert "unscored_trials" in codes(validation)


def test_a_useless_system_does_not_hurt_the_fusion(runtime):
    fused = record(Population(runtime).validated(["voice", "noise"]))
    voice, noise = fused.systems
    assert fused.cllr < voice.cllr + 0.02
    assert noise.weight < 0.1


def test_a_system_with_nothing_to_measure_stands_aside(runtime):
    validation = record(Population(runtime).validated(["voice", "absent"]))
    assert [system.name for system in validation.systems] == ["voice"]
    assert "system_idle" in codes(validation)
    with pytest.raises(Refusal, match="absent"):
        Population(runtime).validated(["absent"])


def test_no_better_than_chance_gives_no_lr(runtime):
    population = Population(runtime)
    found = finding(population, population.validated(["noise"]), np.ones(SIZE), np.ones(SIZE))
    assert found.log10_lr is None
    assert found.no_lr.code == "no_better_than_chance"


def test_the_lr_and_its_interval_are_bounded(runtime):
    population = Population(runtime, spread=0.2)
    system = population.validated()
    found = finding(population, system, np.ones(SIZE), -np.ones(SIZE))
    assert found.unbounded_log10_lr < found.log10_lr == record(system).bounds.lower_log10
    assert found.interval.low == found.log10_lr
    assert found.capped
    assert "capped" in codes(found)


def test_a_system_that_points_the_other_way_is_flagged(runtime):
    population = Population(runtime, spread=0.21)
    for vectors in population.store.vectors.values():
        vectors["other"] = vectors["voice"] + 0.6 * vectors["noise"]
    system = population.validated(["voice", "other"])
    questioned, known = (population.recording(np.ones(SIZE)) for _ in range(2))
    population.store.vectors[questioned.key]["other"] = np.ones(SIZE)
    population.store.vectors[known.key]["other"] = -np.ones(SIZE)
    blank = Finding(["q"], "suspect", ["k"], 0, [], [], [])
    found = weigh(blank, system, record(system), questioned, [known])
    assert sorted(each.disagrees for each in found.systems) == [False, True]
    assert "systems_disagree" in codes(found)


def test_duplicates_are_flagged_and_kept(runtime, monkeypatch):
    monkeypatch.setattr("tests.analysis.comparison.planted.SIZE", 32)
    population = Population(runtime, speakers=40, spread=0.7)
    population.record_again("s1", population.voices["s0"])
    system = population.validated(method="bigaussian")
    validation = record(system)
    assert validation.speakers == 40
    assert any("s0 and s1" in caveat.text for caveat in validation.caveats)
    voice = population.voices["s5"]
    assert "sounds_like_case_speaker" in codes(finding(population, system, voice, voice))


@pytest.mark.parametrize(("speakers", "warned"), [(29, True), (30, False)])
def test_fewer_than_thirty_speakers_bring_a_warning(runtime, speakers, warned):
    validation = record(Population(runtime, speakers=speakers).validated())
    assert ("few_speakers" in codes(validation)) == warned


def test_trials_read_back_as_imported_scores(runtime, tmp_path):
    own = record(Population(runtime).validated())
    table = tmp_path / "trials.csv"
    table.write_text(trials_csv(asdict(own)))
    imported = validate_scores(table)
    assert (imported.cllr, imported.bounds) == (pytest.approx(own.cllr), own.bounds)

    table.write_text(trials_csv(asdict(own)).replace("log10_lr,", "score,", 1))
    assert validate_scores(table).cllr == pytest.approx(own.cllr, abs=0.05)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("questioned_speaker,known_speaker\na,b\n", "neither a score"),
        ("questioned_speaker,known_speaker,score\na,,1\n", "known_speaker is empty"),
        ("questioned_speaker,known_speaker,score,same_speaker\na,b,1,1\n", "contradicts"),
    ],
)
def test_a_bad_table_of_scores_is_refused(tmp_path, text, cause):
    (tmp_path / "scores.csv").write_text(text)
    with pytest.raises(Refusal, match=cause):
        validate_scores(tmp_path / "scores.csv")
