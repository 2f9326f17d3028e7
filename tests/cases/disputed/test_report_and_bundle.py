import pytest

from analysis.runtime import quiet
from cases.disclosure.reproducing import reproduce
from cases.disputed import runs
from cases.disputed.marks import proposed_uses, tiers_by_recording
from tests.fixtures.lab import run_jobs
from tests.fixtures.reports import drafted, exported, issued, qualify, text_of


def test_a_disputed_utterance_is_reported_and_reproduced(analyst, reviewer, case, marked):
    uses = proposed_uses(tiers_by_recording(case))
    run = runs.start_run(analyst, case, uses, reason="Only two were in the room.")
    run_jobs()
    run.refresh_from_db()
    qualify(analyst)
    version = issued(drafted(analyst, case), reviewer)
    assert "support for A rather than B" in text_of(version, "conclusion")
    assert "same-speaker" not in text_of(version)
    bundle, stored = exported(analyst, case), [finding["log10_lr"] for finding in run.findings]
    for basis in ("audio", "scores"):
        found = reproduce(bundle, quiet, scores_only=basis == "scores")
        assert {result.basis for result in found.results} == {basis}
        assert found.passed
        first_pair = [r.log10_lr for r in found.results if r.question.endswith("A rather than B")]
        assert first_pair == pytest.approx(stored, abs=0.01)
