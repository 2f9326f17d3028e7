from dataclasses import replace

import pytest
from django.core.exceptions import PermissionDenied

from analysis.auditory.vpa import VPA_32
from analysis.errors import Refusal
from analysis.spans import Span
from cases import samples
from cases.listening import candidates, entries, forms, protocols, variables
from cases.markup import revisions
from cases.models.listening import Assessment
from tests.fixtures.listening import described

TOKEN = {"variable": "t", "variant": "ʔ", "start_s": 1.0, "end_s": 1.2}


def test_a_form_locks_only_when_finished_and_is_then_only_revised(analyst, questioned):
    form = forms.start(analyst, questioned)
    with pytest.raises(Refusal, match="empty"):
        forms.lock(analyst, form)
    entries.rate(analyst, form, "nasal", degree=2)
    with pytest.raises(Refusal, match="30 more settings are not rated"):
        forms.lock(analyst, form)
    entries.rate(analyst, form, "harsh", degree="unclear")
    entries.rate_rest_neutral(analyst, form)
    entries.add_token(analyst, form, **TOKEN)
    forms.lock(analyst, form)
    assert (len(form.degrees), form.counts) == (31, {"t": {"[ʔ]": 1}})
    with pytest.raises(Refusal, match="locked"):
        entries.rate(analyst, form, "nasal", degree=1)

    revision = forms.revise(analyst, form, reason="Heard it again")
    entries.rate(analyst, revision, "nasal", degree=1)
    forms.lock(analyst, revision)
    form.refresh_from_db()
    assert (form.degrees["nasal"], revision.degrees["nasal"]) == (2, 1)
    assert [token.assessment for token in forms.tokens_of(questioned)] == [revision]
    assert list(revision.history.values_list("before", "after")) == [("2", "1")]


def test_a_second_tab_cannot_overwrite(analyst, questioned):
    form = forms.start(analyst, questioned)
    other_tab = Assessment.objects.get(pk=form.pk)
    entries.rate(analyst, form, "nasal", degree=2)
    with pytest.raises(Refusal, match="another tab"):
        entries.rate(analyst, other_tab, "nasal", degree=0)


def test_bad_entries_change_nothing(analyst, questioned):
    form = forms.start(analyst, questioned)
    for bad in ({"end_s": 999}, {"end_s": 1}, {"start_s": float("nan")}, {"variant": "q"}):
        with pytest.raises(Refusal):
            entries.add_token(analyst, form, **TOKEN | bad)
    for degree in (4, True, "2"):
        with pytest.raises(Refusal, match="takes the degrees"):
            entries.rate(analyst, form, "nasal", degree=degree)
    form.refresh_from_db()
    assert (form.edits, form.ratings, form.tokens.count()) == (0, {}, 0)


def test_a_token_entered_again_is_corrected_not_doubled(analyst, questioned):
    form = forms.start(analyst, questioned)
    entries.add_token(analyst, form, **TOKEN)
    entries.add_token(analyst, form, **TOKEN | {"variant": "t"})
    assert forms.counts_of(form).counts == {"t": {"[t]": 1}}


def test_an_old_form_keeps_its_protocol_version(manager, analyst, questioned, known):
    words = {"name": "Ours", "source": "", "scale": VPA_32.scale}
    with pytest.raises(PermissionDenied):
        protocols.save(analyst, VPA_32, copy=True, settings=VPA_32.settings, **words)
    ours = protocols.save(manager, VPA_32, copy=True, settings=VPA_32.settings, **words)
    old = described(analyst, questioned, protocol=ours.key)
    fewer = [replace(VPA_32.settings[0], title="Rounding")]
    protocols.save(manager, ours, copy=False, settings=fewer, **words)
    new = described(analyst, known, protocol=ours.key)
    assert Assessment.objects.get(pk=old.pk).protocol == ours
    assert (new.protocol.version, len(new.degrees)) == (2, 1)
    with pytest.raises(Refusal, match="meanwhile"):
        protocols.save(manager, ours, copy=False, settings=fewer, **words)


def test_a_variant_in_use_cannot_be_dropped(manager, analyst, questioned):
    described(analyst, questioned, tokens=[("t", "ʔ")])
    with pytest.raises(Refusal, match="in use"):
        variables.save(manager, "t", variants=("[t]", "[ɾ]"))
    assert "[ts]" in variables.save(manager, "t", variants=("[t]", "[ɾ]", "[ʔ]", "[ts]")).variants


def test_candidates_and_rates_keep_to_the_speakers_stretches(analyst, questioned):
    tiers = [
        {"name": "Text", "kind": "transcript", "items": [[0, 3, "I am going"], [6, 8, "Doing?"]]},
        {"name": "words", "kind": "note", "items": [[2, 2.5, "going"]]},
    ]
    revisions.save(analyst, questioned, tiers, version=0)
    samples.mark_sample(analyst, questioned, channel=0, spans=[Span(0, 4)])
    form = forms.start(analyst, questioned)
    (hit,) = candidates.find(form, variables.variable("ing"), "").hits
    assert (hit.word, hit.start_s) == ("going", 2)
    assert 1 < forms.counts_of(form).speech_s <= 4
