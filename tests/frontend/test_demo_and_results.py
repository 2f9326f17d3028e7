import csv
import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse

from analysis.spans import Span
from cases import comparisons, demo, populations, samples
from cases.models.case import Case
from cases.reports import review
from frontend.navigation import STEPS
from tests.fixtures.lab import run_jobs


def test_the_demo_is_a_worked_case_whose_results_can_be_read_and_varied(
    client, manager, monkeypatch, capsys
):
    monkeypatch.setattr(demo, "SYNTHETIC_SPEAKERS", 22)
    monkeypatch.setattr(demo, "SYNTHETIC_SECONDS", 7)
    call_command("demo", "--json")
    printed, case = json.loads(capsys.readouterr().out), Case.objects.get()
    run = case.comparisons.get()
    assert printed["synthetic"] and printed["log10_lr"] == run.summary[0]["log10_lr"] is not None
    assert "FVCLAB_SPEAKER_MODEL" in printed["model_note"]
    assert review.standing(case.report_versions.get()).stale == []

    client.force_login(manager)
    for step in STEPS[case.kind]:
        page = client.get(reverse(step.route, args=[case.pk]), follow=True)
        assert "Demonstration on synthetic voices" in page.text, step.label

    record = f"/comparisons/{run.pk}/validations/0/"
    for plot in ("distributions", "tippett", "det", "ece", "zoo"):
        assert f'src="{plot}.svg"' in client.get(record).text
        assert b"<svg" in client.get(f"{record}{plot}.svg").content
    trials = client.get(f"{record}trials.csv").content
    validation = run.result["validations"][0]
    rows = list(csv.DictReader(io.StringIO(trials.decode("utf-8-sig"))))
    assert len(rows) == validation["same_trials"] + validation["different_trials"]

    table = {
        "name": "Ours again",
        "calibration": "logistic",
        "file": SimpleUploadedFile("t.csv", trials),
    }
    imported = client.post(f"/cases/{case.pk}/validations/new/", table).url
    run_jobs()
    again = client.get(imported).context["validation"]
    assert again["cllr"] == pytest.approx(printed["validation"]["cllr"], abs=1e-3)

    first = run.population
    fewer = [*first.excluded_speakers, first.corpus.speakers.last().code]
    words = {"name": "Fewer", "rationale": "Test", "exclusion_reason": "Test"}
    second = populations.freeze(None, case, first.corpus, excluded_speakers=fewer, **words)
    comparisons.start_comparison(None, case, second, systems=["f0"], simulate=False)
    run_jobs()
    listing = f"/cases/{case.pk}/comparisons/"
    assert [r.population for r in client.get(listing).context["side_by_side"]] == [first, second]

    samples.mark_sample(None, case.recordings.first(), channel=0, spans=[Span(0, 5)])
    assert "marked speech have changed" in client.get(f"/comparisons/{run.pk}/").text
    assert client.get(listing).context["side_by_side"] == []
