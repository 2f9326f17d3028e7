import io
from pathlib import Path

import pytest
from django.core.management import call_command
from django.urls import reverse

from analysis import known_answers, metrics
from analysis.sources import file_sha256
from cases import selftest
from cases.models.audit import AuditEvent


def test_it_passes_here_and_leaves_a_dated_record(manager, client, settings, tmp_path):
    settings.DATA_DIR, out = tmp_path, io.StringIO()
    call_command("selftest", stdout=out, stderr=io.StringIO())
    record = Path(out.getvalue().strip().rpartition("The record is in ")[2])
    assert record.read_text().splitlines()[-1].startswith("PASSED")
    assert AuditEvent.objects.get(action="lab.selftest").facts["sha256"] == file_sha256(record)
    client.force_login(manager)
    assert selftest.records()[0]["at"][:10] in client.get(reverse("lab")).text


def test_a_wrong_answer_or_a_broken_library_fails_it(db, monkeypatch, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    monkeypatch.setattr(metrics, "cllr", lambda *_: 0.4)
    monkeypatch.setattr(known_answers, "comparison", lambda *_: 1 / 0)
    with pytest.raises(SystemExit):
        call_command("selftest", stdout=io.StringIO(), stderr=io.StringIO())
    failed = {check["name"] for check in selftest.records()[0]["checks"] if not check["passed"]}
    assert {"Cllr of LRs of 3 and 1/3", "A whole comparison"} < failed
