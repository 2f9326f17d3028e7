import pytest
from django.urls import reverse

from analysis.closedset.conclusion import from_scores
from analysis.errors import Refusal
from cases import casework
from cases.disputed import runs
from cases.disputed.marks import Use, proposed_uses, tiers_by_recording
from cases.markup import revisions
from cases.models.audit import AuditEvent
from tests.fixtures.lab import run_jobs

USES = [
    Use("A", "candidate", "Adam"),
    Use("A-far", "candidate", "Adam", "far"),
    Use("B", "candidate", "<b>Ben</b>"),
    Use("Q1", "disputed"),
]


@pytest.fixture
def run(analyst, case, marked):
    return runs.start_run(analyst, case, USES, reason="Only two were in the room.")


def edit(analyst, recording, change):
    tiers = revisions.stored_tiers(recording)
    change({tier["name"]: tier for tier in tiers})
    revisions.save(analyst, recording, tiers, version=revisions.current(recording).version)


def test_tiers_are_understood_from_their_names(case, marked):
    uses = {use.tier: use for use in proposed_uses(tiers_by_recording(case))}
    assert uses["A-far"] == Use("A-far", "candidate", "A", "far")
    assert uses["Q1"] == Use("Q1", "disputed")


def test_a_run_goes_stale_only_when_what_it_used_changes(analyst, case, marked, run):
    edit(analyst, marked, lambda tiers: tiers["Q2"]["items"].pop())
    assert runs.stale_reasons(case, [run]) == [[]]
    edit(analyst, marked, lambda tiers: tiers["B"]["items"].pop())
    casework.state_propositions(analyst, case, same_speaker="Adam.", different_speaker="Ben.")
    assert [len(reasons) for reasons in runs.stale_reasons(case, [run])] == [2]
    assert len(runs.arguments(run).recordings[0].candidates["<b>Ben</b>"]) == 8


def test_a_run_needs_its_reason_and_two_candidates(analyst, case, marked):
    with pytest.raises(Refusal, match="why nobody"):
        runs.start_run(analyst, case, USES, reason=" ")
    with pytest.raises(Refusal, match="candidates, not 1"):
        runs.start_run(analyst, case, USES[2:], reason="Two men.")
    assert not case.disputed_runs.exists()


def test_a_result_is_audited_repeatable_and_shown_only_to_those_who_may_see_it(
    client, analyst, stranger, case, run
):
    run_jobs()
    run.refresh_from_db()
    assert from_scores(run.result) == pytest.approx([run.findings[0]["log10_lr"]])
    urls = [
        reverse("disputed_run", args=[run.pk]),
        reverse("disputed_validation", args=[run.pk, 0]),
        reverse("disputed_plot", args=[run.pk, 0, "own"]),
        reverse("disputed_trials", args=[run.pk, 0]),
    ]

    def statuses(user):
        client.force_login(user)
        return {client.get(url).status_code for url in urls}

    assert (statuses(stranger), statuses(analyst)) == ({404}, {200})
    assert "Adam rather than &lt;b&gt;Ben" in client.get(urls[0]).text
    events = AuditEvent.objects.filter(action__startswith="disputed.").order_by("id")
    assert [e.action.split(".")[1] for e in events] == ["start", "result", "read", "export"]

    casework.change_details(analyst, case, blind_order=True)
    assert statuses(analyst) == {403}
    assert "rather than" not in client.get(reverse("disputed", args=[case.pk])).text
