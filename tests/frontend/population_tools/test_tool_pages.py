import csv
import io
from dataclasses import replace

import pytest
from django.urls import reverse

from analysis.disguise.voice import Disguise
from analysis.manifest import read_manifest
from cases import corpora, disguises, explorations, searches
from cases.listening import imports
from cases.models.audit import AuditEvent
from cases.models.corpus import Corpus
from cases.models.exploration import Exploration
from cases.models.job import Job
from cases.samples import current_sample
from tests.fixtures.lab import add_exhibit, run_jobs


def rows(response):
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


def test_a_search_lists_leads_and_is_audited(client, analyst, case, corpus, synthetic_manifest):
    member = read_manifest(synthetic_manifest).checked()[6]
    sample = current_sample(add_exhibit(analyst, case, member.source.path, "questioned"))
    client.force_login(analyst)
    assert case.reference in client.get(reverse("search")).text
    start = reverse("search_case", args=[case.pk])
    form = {"sample": sample.pk, "corpus": corpus.pk}
    assert "no column" in client.post(start, form | {"criteria": "height=2"}).text
    result = client.post(start, form).url
    run_jobs()
    text = client.get(result).text
    assert "a lead, not evidence" in text and "will find itself" in text
    leads = rows(client.get(f"{result}leads.csv"))
    assert len(leads) == 22 and leads[0]["speaker"] == member.speaker
    assert client.get(f"{result}scores.svg").status_code == 200
    actions = set(AuditEvent.objects.filter(case_id=case.pk).values_list("action", flat=True))
    assert {"search.run", "search.view", "search.export"} <= actions


def test_a_corpus_is_checked_for_one_speaker_under_two_names(
    client, analyst, corpus, synthetic_manifest
):
    members = read_manifest(synthetic_manifest).checked()
    faulty = Corpus(name="Faulty", licence="Tests")
    corpora.register(None, faulty, [*members, replace(members[0], speaker="=twin")])
    client.force_login(analyst)
    assert "not been checked" in client.get(reverse("search_labels", args=[faulty.pk])).text
    client.post(reverse("search_labels", args=[faulty.pk]))
    run_jobs()
    assert "about who is speaking" in client.get(reverse("corpus", args=[faulty.pk])).text
    assert "The same audio twice" in client.get(reverse("search_labels", args=[faulty.pk])).text
    first = rows(client.get(reverse("search_labels_export", args=[faulty.pk])))[0]
    assert first["speaker"] == members[0].speaker and first["other_speaker"].endswith("=twin")
    assert not first["other_speaker"].startswith("=")


def test_ratings_planted_on_a_formant_reach_the_heat_map_and_fusion(client, analyst, corpus):
    plain = explorations.explore_corpus(analyst, corpus, components=16)
    Job.objects.filter(pk=plain.fusion_job_id).delete()
    run_jobs()
    plain.refresh_from_db()
    by_f2 = sorted(plain.result["speakers"], key=lambda speaker: speaker["formants_hz"]["F2"])
    table = "speaker,session,raised_larynx,nasal\n" + "".join(
        f"{speaker['name']},{session},{place // 6},{(place + session * (place % 3)) % 2}\n"
        for place, speaker in enumerate(by_f2)
        for session in (1, 2)
    )
    file = io.BytesIO(table.encode())
    added = imports.add_table(analyst, corpus, file, filename="planted.csv", kind="ratings")
    imports.confirm(analyst, added)
    client.force_login(analyst)
    start = reverse("corpus_explore", args=[corpus.pk])
    ((protocol, _),) = client.get(start).context["form"].fields["ratings"].choices
    result = client.post(start, {"components": 16, "ratings": protocol}).url
    run_jobs()
    assert "22 speakers are rated" in client.get(result).text
    best = max(rows(client.get(f"{result}correlations.csv")), key=lambda row: float(row["rho"]))
    assert (best["setting"], best["formant"]) == ("Raised larynx", "F2")
    assert float(best["q"]) < 0.01
    fused = {row["measure"]: row for row in rows(client.get(f"{result}fusion.csv"))}
    assert set(fused) == {"vpa", "formants", "mfcc", "lpcc"}
    assert float(fused["vpa"]["cllr_alone"]) < 0.9
    assert rows(client.get(f"{result}agreements.csv"))[0]["first"] == "vpa"
    assert len(rows(client.get(f"{result}speakers.csv"))) == 22
    assert len(rows(client.get(f"{result}lpcc.csv"))[0]) == 23
    assert client.get(f"{result}correlations.svg").status_code == 200
    assert client.get(f"{result}embedding.svg").status_code == 404


@pytest.fixture
def case_urls(analyst, case, known, population, cut):
    sample, corpus = current_sample(known), population.corpus
    search = searches.request_search(analyst, sample, corpus)
    copy = disguises.request_copy(analyst, sample, Disguise(pitch=1.2))
    row = explorations.explore_population(analyst, population)
    routes = [
        (case, "search_case lineup"),
        (search, "search_result search_plot search_export"),
        (copy, "disguise_copy disguise_play disguise_download disguise_plot disguise_export"),
        (cut.lineup, "lineup_detail lineup_plot lineup_record lineup_bundle"),
        (cut.voices.first(), "lineup_sample"),
    ]
    urls = [reverse(name, args=[row.pk]) for row, names in routes for name in names.split()]
    page = reverse("population_exploration", args=[row.pk])
    return [*urls, page, f"{page}mfcc.svg", f"{page}speakers.csv"]


def test_strangers_and_blinded_analysts_see_nothing(client, analyst, stranger, case, case_urls):
    client.force_login(stranger)
    assert {client.get(url).status_code for url in case_urls} == {404}
    case.blind_order = True
    case.save()
    client.force_login(analyst)
    assert {client.get(url).status_code for url in case_urls} == {403}
    assert "known.wav" not in client.get(reverse("disguise", args=[case.pk])).text
    known = Exploration.objects.get().samples.get()
    sliders = {"sample": known.pk, "size": 1, "pitch": 1, "tilt_db_per_octave": 0, "roughness": 0}
    assert client.get(reverse("disguise_preview", args=[case.pk]), sliders).status_code == 400
