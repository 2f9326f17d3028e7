import pytest

from analysis.errors import Refusal
from cases import blinding, casework, recordings
from cases.listening import findings, forms, reveals
from cases.models.audit import AuditEvent
from tests.fixtures.lab import add_exhibit
from tests.fixtures.listening import blind, described


def hidden(user, case):
    return blinding.hides_known(user, case), blinding.hides_result(user, case)


def test_each_person_opens_the_case_by_their_own_forms(
    analyst, reviewer, manager, case, questioned, known
):
    blind(case)
    with pytest.raises(blinding.Blinded):
        forms.start(analyst, known)
    form = described(analyst, questioned, lock=False)
    assert hidden(analyst, case) == (True, True)
    forms.lock(analyst, form)
    assert hidden(analyst, case) == (False, True)
    described(analyst, known)
    assert hidden(analyst, case) == (False, False)
    assert hidden(reviewer, case) == hidden(manager, case) == (True, True)
    assert len(findings.blinding_record(case, analyst)) == 1


def test_every_questioned_recording_is_described_first(analyst, case, questioned, voice_files):
    blind(case)
    other = add_exhibit(analyst, case, voice_files["other"], "questioned")
    described(analyst, questioned)
    assert blinding.hides_known(analyst, case)
    recordings.withdraw(analyst, other, reason="Another man")
    reveals.reveal(analyst, case, "known")
    assert hidden(analyst, case) == (False, True)


def test_every_suspect_is_described_before_the_result(
    analyst, case, questioned, known, voice_files
):
    other = add_exhibit(analyst, case, voice_files["other"], "known", speaker="B")
    blind(case)
    described(analyst, questioned)
    described(analyst, known)
    assert blinding.hides_result(analyst, case)
    described(analyst, other)
    assert not blinding.hides_result(analyst, case)


def test_an_early_reveal_needs_a_reason_and_is_disclosed(analyst, case, questioned, known):
    casework.change_details(analyst, case, blind_order=True)
    with pytest.raises(Refusal, match="reason"):
        reveals.reveal(analyst, case, "result", reason=" ")
    assert hidden(analyst, case) == (True, True)
    reveals.reveal(analyst, case, "result", reason="Bail hearing today")
    assert hidden(analyst, case) == (False, False)
    event = AuditEvent.objects.filter(action="blinding.reveal").first()
    assert event.detail.changes == {"reason": [None, "Bail hearing today"]}
    described(analyst, questioned)
    told = " ".join(findings.blinding_record(case, None))
    for words in ("Bail hearing today", "with the known recordings open", "switched on only"):
        assert words in told
