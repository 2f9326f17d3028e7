import numpy as np
import pytest
from django.apps import apps
from django.db import models

from analysis.errors import Refusal
from cases import casework, comparisons, integrity, retention, storage
from cases.jobs import ledger
from cases.models.audit import AuditDetail, AuditEvent
from cases.models.case import Case
from cases.runtime import feature_cache
from tests.fixtures.lab import add_exhibit, run_jobs


def dispose(manager, case):
    retention.set_closed(manager, case, True, reason="Finished")
    retention.dispose(manager, case, reason="Retention period over")
    run_jobs()


def test_a_closed_case_cannot_be_changed(manager, analyst, case):
    retention.set_closed(manager, case, True, reason="Finished")
    with pytest.raises(Refusal, match="closed"):
        casework.change_details(analyst, case, title="Other")


def test_a_legal_hold_prevents_disposal(manager, case):
    retention.set_legal_hold(manager, case, True, reason="Appeal")
    with pytest.raises(Refusal, match="legal hold"):
        dispose(manager, case)


def test_disposal_erases_the_case_and_leaves_the_chain_whole(
    manager, case, questioned, known, population
):
    ledger.cancel(None, comparisons.start_comparison(None, case, population).job)
    feature_cache().get(questioned.source(), "trial", lambda: {"x": np.ones(1)})
    derived = storage.derived_folder(questioned.sha256)
    derived.mkdir(parents=True, exist_ok=True)
    events = AuditEvent.objects.filter(case_id=case.pk).count()
    dispose(manager, case)

    left = Case.objects.get(pk=case.pk)
    assert (left.state, left.reference, left.title) == ("disposed", case.reference, "")
    assert not (left.recordings.exists() or left.propositions.exists() or left.comparisons.exists())
    cached = feature_cache().folder / questioned.sha256
    assert not any(path.exists() for path in (questioned.path, derived, cached))
    assert all(member.source.path.exists() for member in corpus_members(population))
    assert AuditEvent.objects.filter(case_id=case.pk).count() == events + 2
    assert [d.event.action for d in AuditDetail.objects.filter(event__case_id=case.pk)] == [
        "case.dispose"
    ]
    assert integrity.check().problems == []


def corpus_members(population):
    members = [e.member() for s in population.corpus.speakers.all() for e in s.entries.all()]
    assert members
    return members


def test_a_file_that_another_case_holds_is_kept(manager, analyst, case, questioned, voice_files):
    other = casework.open_case(analyst, reference="FVC-2")
    add_exhibit(analyst, other, voice_files["questioned"], "known")
    dispose(manager, case)
    assert questioned.path.exists()


def test_no_table_can_block_or_outlive_a_disposal():
    for model in apps.get_app_config("cases").get_models():
        for field in model._meta.fields:
            if field.related_model is Case:
                assert field.remote_field.on_delete is models.CASCADE, field
