import json

import pytest
from django.core.exceptions import PermissionDenied

from analysis.errors import Refusal
from cases import blinding
from cases.listening import consensus, entries, forms, reveals
from cases.models.audit import AuditDetail, AuditEvent
from tests.fixtures.listening import described, judged, second_rater


def test_raters_see_each_other_only_after_locking(analyst, manager, case, questioned):
    theirs = described(analyst, questioned, {"nasal": 2}, lock=False)
    with pytest.raises(PermissionDenied):
        forms.open_form(manager, theirs.pk)
    forms.lock(analyst, theirs)
    own = described(manager, questioned, {"nasal": 1}, lock=False)
    assert forms.visible_forms(manager, case) == [own]
    for look in (
        lambda: forms.open_form(manager, theirs.pk),
        lambda: consensus.agreement(manager, questioned),
        lambda: blinding.require_findings(manager, case),
    ):
        with pytest.raises(blinding.Blinded):
            look()
    forms.lock(manager, own)
    (pair,) = consensus.agreement(manager, questioned)
    assert (pair.settings.exact, pair.settings.within_one) == (31 / 32, 1)
    with pytest.raises(PermissionDenied):
        entries.rate(manager, theirs, "nasal", degree=1)


def test_the_audit_trail_holds_nothing_that_was_heard(analyst, questioned, known):
    form = described(analyst, questioned, {"tremor": 2}, tokens=[("th", "stop")], accent="Leeds")
    forms.lock(analyst, forms.revise(analyst, form, reason="Leeds again"))
    described(analyst, known)
    judged(analyst, questioned, similarity="Both from Leeds")
    events = AuditEvent.objects.filter(action__regex="^(form|judgement)")
    written = json.dumps(list(events.values_list("sentence", "facts"))).lower()
    assert events.count() > 8
    assert not any(word in written for word in ("tremor", "stop", "leeds", "same"))
    assert not AuditDetail.objects.filter(event__in=events).exists()


def test_forms_made_with_the_others_open_do_not_count_as_agreement(analyst, case, questioned):
    second, third = second_rater(case), second_rater(case, "third")
    described(analyst, questioned, {"nasal": 2})
    revised = forms.revise(second, described(second, questioned), reason="After talking")
    entries.rate(second, revised, "nasal", degree=2)
    forms.lock(second, revised)
    reveals.reveal(third, case, "forms", reason="Training")
    described(third, questioned, {"nasal": 2})
    (pair,) = consensus.agreement(analyst, questioned)
    assert pair.settings.exact == 31 / 32


def test_a_consensus_waits_for_everyone_and_starts_from_what_is_agreed(
    analyst, manager, case, questioned
):
    described(analyst, questioned, {"nasal": 2, "creaky": 1}, tokens=[("t", "ʔ")])
    described(second_rater(case), questioned, {"nasal": 1, "creaky": 1})
    away = described(second_rater(case, "third"), questioned, lock=False)
    with pytest.raises(Refusal, match="Third has a form open"):
        consensus.start_consensus(analyst, questioned)
    with pytest.raises(PermissionDenied):
        forms.abandon(analyst, away)
    forms.abandon(manager, away)
    agreed = consensus.start_consensus(analyst, questioned)
    assert (forms.unrated(agreed), agreed.degrees["creaky"]) == (["nasal"], 1)
    entries.rate(analyst, agreed, "nasal", degree=1)
    forms.lock(analyst, agreed)
    assert forms.tokens_of(questioned)[0].assessment == agreed
