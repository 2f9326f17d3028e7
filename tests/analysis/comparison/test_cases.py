import json
from dataclasses import asdict, replace

import pytest

from analysis.cache import FeatureCache
from analysis.comparison.batch import Pair, batch
from analysis.comparison.compare import compare
from analysis.comparison.rescore import from_scores
from analysis.comparison.settings import Settings
from analysis.errors import Refusal
from analysis.runtime import Runtime
from analysis.sources import Source
from tests.analysis.comparison.conftest import QUICK


@pytest.fixture(scope="module")
def two_suspects(run, takes):
    return run([takes["call"]], {"B": [takes["other man"]], "A": [takes["interview"]]})


def test_suspects_are_ranked_on_the_right_sides_of_one(two_suspects):
    first, second = two_suspects.findings
    assert [(first.suspect, first.rank), (second.suspect, second.rank)] == [("A", 1), ("B", 2)]
    assert first.log10_lr > 0 > second.log10_lr
    assert first.interval.low <= first.log10_lr <= first.interval.high
    assert [system.name for system in first.systems] == ["mfcc", "f0"]


def test_the_result_says_how_to_add_the_model(two_suspects):
    assert "FVCLAB_SPEAKER_MODEL" in two_suspects.provenance.model_note
    assert "no_speaker_model" in {caveat.code for caveat in two_suspects.caveats}


def test_the_stored_scores_give_the_lr_again(two_suspects):
    stored = json.loads(json.dumps(asdict(two_suspects), allow_nan=False))
    expected = [finding.log10_lr for finding in two_suspects.findings]
    assert from_scores(stored) == pytest.approx(expected, abs=1e-3)


def test_the_lr_depends_on_no_order_cache_worker_or_other_suspect(
    two_suspects, takes, members, tmp_path
):
    settings = Settings.from_json(json.loads(json.dumps(two_suspects.provenance.settings)))
    fresh = Runtime(FeatureCache(tmp_path), cores=2)
    again = compare([takes["call"]], {"A": [takes["interview"]]}, members[::-1], settings, fresh)
    expected = two_suspects.findings[0].unbounded_log10_lr
    assert again.findings[0].unbounded_log10_lr == pytest.approx(expected, abs=1e-4)


def test_a_result_is_never_recomputed_with_another_model(run, takes):
    with pytest.raises(Refusal, match="SHA-256 abc"):
        run([takes["call"]], [takes["interview"]], model_sha256="abc")


def test_questioned_recordings_are_pooled_only_on_a_recorded_assumption(run, takes):
    questioned = [takes["call"], takes["second interview"]]
    assert len(run(questioned, [takes["interview"]]).findings) == 2
    pooled = run(questioned, [takes["interview"]], pooling_assumption="One unbroken call.")
    assert [len(finding.questioned) for finding in pooled.findings] == [2]
    assert any("One unbroken call." in caveat.text for caveat in pooled.caveats)


def test_known_recordings_are_cut_down_to_what_the_population_can_pool(run, takes):
    result = run([takes["call"]], [takes["interview"], takes["second interview"]])
    unused = [each for each in result.findings[0].material if not each.used_speech_s]
    assert [each.reduction[:8] for each in unused] == ["Not used"]
    assert result.validations[0].conditions[1].pooled_recordings == 1


def test_a_batch_keeps_every_pair_in_order(two_suspects, takes, members, runtime, tmp_path):
    (tmp_path / "text.wav").write_text("not audio")
    call, broken = takes["call"], Source.of(tmp_path / "text.wav")
    others = [takes["interview"], broken, replace(call, name="copy"), takes["other man"]]
    result = batch([Pair(call, each) for each in others], members, Settings(**QUICK), runtime)
    same, unreadable, twice, different = result.outcomes
    assert same.log10_lr > 0 > different.log10_lr
    assert (unreadable.log10_lr, twice.log10_lr) == (0, 0)
    assert "text.wav" in unreadable.flag
    assert "same audio" in twice.flag


def test_a_batch_leaves_out_the_speakers_whose_audio_it_holds(members, runtime):
    first, second = [each for each in members if each.speaker == members[0].speaker]
    pairs = [Pair(first.source, second.source)]
    result = batch(pairs, members, Settings(**QUICK), runtime)
    named = batch(
        [replace(pairs[0], speakers=(first.speaker,))], members, Settings(**QUICK), runtime
    )
    assert result.outcomes == named.outcomes
    assert result.outcomes[0].log10_lr > 0
