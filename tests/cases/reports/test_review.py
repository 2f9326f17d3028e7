import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.urls import reverse

from analysis.errors import Refusal
from analysis.spans import Span
from cases import audit, casework, lab, samples
from cases.disclosure import exporting
from cases.models.report import ReportVersion
from cases.reports import differences, drafting, issuing, readiness, register, review
from tests.fixtures.lab import drop_audit_guard, run_jobs
from tests.fixtures.reports import BY_EAR, drafted, issued, pdf_pages, text_of


def test_nobody_approves_their_own_work(by_ear, expert, manager, case):
    drafting.write_opinion(manager, case, discussion="A sentence of the manager's.")
    version = drafted(expert, case)
    review.submit(expert, version)
    for author in (expert, manager):
        with pytest.raises(PermissionDenied, match="own work"):
            review.decide(author, version, approved=True)


def test_no_step_can_be_skipped(by_ear, expert, reviewer, case):
    with pytest.raises(Refusal, match="“Draft”"):
        review.decide(reviewer, by_ear, approved=True)
    review.submit(expert, by_ear)
    with pytest.raises(Refusal, match="“In review”"):
        issuing.issue(expert, by_ear)
    with pytest.raises(Refusal, match="Say what should change"):
        review.decide(reviewer, by_ear, approved=False)
    review.decide(reviewer, by_ear, approved=True)
    assert register.newest_versions().get().state == "approved"
    drafted(expert, case, strength="strong")
    with pytest.raises(Refusal, match="replaced by a later one"):
        issuing.issue(expert, by_ear)


@pytest.mark.parametrize("changed", ["sample", "propositions", "opinion", "declarations"])
def test_a_change_after_approval_blocks_issue(by_ear, expert, reviewer, case, known, changed):
    review.submit(expert, by_ear)
    review.decide(reviewer, by_ear, approved=True)
    {
        "sample": lambda: samples.mark_sample(expert, known, channel=0, spans=[Span(1, 8)]),
        "propositions": lambda: casework.state_propositions(
            expert, case, same_speaker="He spoke.", different_speaker="His brother spoke."
        ),
        "opinion": lambda: drafting.write_opinion(expert, case, strength="strong"),
        "declarations": lambda: lab.change(None, declarations="I declare."),
    }[changed]()
    with pytest.raises(Refusal, match="is stale"):
        issuing.issue(expert, by_ear)


def test_flagged_wording_needs_a_reason_that_the_reviewer_sees(expert, case):
    version = drafted(expert, case, **BY_EAR, discussion="The officer said that the voices match.")
    with pytest.raises(Refusal, match="claims a match"):
        review.submit(expert, version)
    review.submit(expert, version, wording_reason="It is a quotation.")
    assert "It is a quotation." in version.comments.get().text


def test_the_opinion_survives_and_versions_compare(by_ear, expert, case):
    with pytest.raises(Refusal, match="Nothing has changed"):
        drafting.draft_report(expert, case)
    casework.change_details(expert, case, instructions="Compare the two calls.")
    second = drafted(expert, case, strength="weak")
    assert BY_EAR["similarity"] in text_of(second, "opinion")
    changes = {c.title: c.lines for c in differences.between(by_ear.document, second.document)}
    assert set(changes) == {"Summary", "Instructions and facts supplied", "Conclusion"}
    assert {("removed", "moderate "), ("added", "weak ")} < set(changes["Summary"][0])


def test_a_second_tab_does_not_overwrite_in_silence(by_ear, expert, case, client):
    client.force_login(expert)
    reply = client.post(
        reverse("report_write", args=[case.pk]),
        BY_EAR | {"revision": 0, "similarity": "Typed in an old tab."},
    )
    assert "saved from somewhere else" in reply.text
    assert "Typed in an old tab." in reply.text
    assert drafting.opinion_of(case).similarity == BY_EAR["similarity"]


def test_an_issued_version_is_frozen_and_amended_by_another(by_ear, expert, reviewer, case):
    pdf = issuing.export(expert, issued(by_ear, reviewer), "pdf")[0]
    assert by_ear.audit_head_sha256 in pdf_pages(pdf)[0]
    assert "DRAFT" not in pdf_pages(pdf)[0]
    with pytest.raises(Refusal, match="frozen"):
        review.decide(reviewer, by_ear, approved=False, note="Too late.")
    lab.change(None, name="Another name")
    with pytest.raises(Refusal, match="Why the issued report is amended"):
        review.submit(expert, drafted(expert, case, strength="weak"))
    amended = issued(drafted(expert, case, amendment="More speech was heard."), reviewer)
    assert "amends and replaces version 1" in text_of(amended, "amendment")
    assert readiness.standing(amended).stale == []
    assert "is amended" in readiness.standing(drafted(expert, case)).obstacles[0]
    assert issuing.export(expert, by_ear, "pdf")[0] == pdf
    assert list(register.damage()) == []


def test_a_cut_tail_and_an_altered_document_are_caught(by_ear, reviewer):
    document = issued(by_ear, reviewer).document
    ReportVersion.objects.update(document=document | {"author": "Someone else"})
    assert "as it now stands" in next(register.damage())
    ReportVersion.objects.update(document=document)
    drop_audit_guard()
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM cases_auditdetail WHERE event_id >= %s", [by_ear.audit_head_id])
        cursor.execute("DELETE FROM cases_auditevent WHERE id >= %s", [by_ear.audit_head_id])
    assert list(audit.chain_damage()) == []
    assert "has been cut" in next(register.damage())


def test_blind_order_and_access_cover_every_page_and_export(by_ear, expert, stranger, case, client):
    bundle = exporting.request_bundle(expert, case)
    run_jobs()
    urls = [reverse(f"report{name}", args=[case.pk]) for name in ("", "_write", "_disclosure")]
    urls += [
        reverse(f"report_{n}", args=[by_ear.pk]) for n in ("version", "changes", "pdf", "docx")
    ]
    urls.append(reverse("report_bundle", args=[bundle.pk]))

    def statuses(user):
        client.force_login(user)
        return {client.get(url).status_code for url in urls}

    assert (statuses(expert), statuses(stranger)) == ({200}, {404})
    casework.change_details(expert, case, blind_order=True)
    assert statuses(expert) == {403}
    for act in (drafting.draft_report, exporting.request_bundle):
        with pytest.raises(PermissionDenied, match="blind order"):
            act(expert, case)


def test_the_author_is_told_whom_a_version_waits_for(by_ear, expert, case, reviewer, client):
    review.submit(expert, by_ear)
    client.force_login(expert)
    page = f"/cases/{case.pk}/report/"
    assert f"Assigned to review: {reviewer}." in client.get(page).text
    case.assignments.filter(user=reviewer).delete()
    assert "A manager assigns a reviewer" in client.get(page).text
