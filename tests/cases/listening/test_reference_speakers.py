import pytest

from analysis.auditory.vpa import SIMPLIFIED, VPA_32
from analysis.errors import Refusal
from analysis.tables import csv_text
from cases import populations
from cases.listening import exports, forms, imports, reference
from cases.models.listening import Assessment
from tests.fixtures.lab import run_jobs
from tests.fixtures.listening import described, imported, rate_population, uploaded


def test_one_bad_row_imports_nothing(corpus):
    table = uploaded(corpus, f"speaker,nasal\n{corpus.speakers.first()},1\nnobody,2\n")
    assert "row 3" in table.preview["problems"][0]
    with pytest.raises(Refusal, match="Nothing was imported"):
        imports.confirm(None, table)
    assert not Assessment.objects.exists()


def test_an_export_imports_to_the_same_figures(manager, corpus):
    rate_population(corpus)
    speakers = corpus.speakers.all()
    before = reference.profiles(speakers, VPA_32), reference.counts(speakers)
    found = reference.exported_forms(manager, corpus)
    sheets = {k: exports.FORM_SHEETS[k](found, reference=True) for k in ("ratings", "counts")}
    for table in corpus.rating_tables.all():
        imports.withdraw(manager, table, reason="Replaced")
    assert not reference.profiles(speakers, VPA_32)
    for kind, sheet in sheets.items():
        imported(corpus, csv_text(*sheet), kind)
    assert (reference.profiles(speakers, VPA_32), reference.counts(speakers)) == before
    assert len(before[0]) == len(before[1]) == 22
    assert not reference.profiles(speakers, SIMPLIFIED)


def test_a_speaker_and_their_speech_count_once(analyst, manager, corpus):
    speaker = corpus.speakers.first()
    recording = speaker.entries.first().recording
    for rater, degree in ((analyst, 1), (manager, 3)):
        form = described(rater, recording, {"nasal": degree}, tokens=[("h", "h")], lock=False)
        run_jobs()
        forms.lock(rater, form)
    imported(
        corpus, f"speaker,variable,variant,count\n{speaker},h,h,9\n{speaker},t,t,4\n", "counts"
    )
    assert reference.profiles([speaker], VPA_32)[speaker.code]["nasal"] == 1
    counted = [occasion.counts for occasion in reference.counts([speaker])]
    assert counted == [{"h": {"[h]": 1}}, {"t": {"[t]": 4}}]
    nasal = {s.key: found for s, found in reference.reliability([speaker], VPA_32)}["nasal"]
    assert (nasal.items, nasal.within_one) == (1, 0)


def test_typicality_keeps_to_the_population(analyst, case, corpus):
    rate_population(corpus)
    left_out = {"excluded_speakers": [corpus.speakers.first().code], "exclusion_reason": "Suspect"}
    population = populations.freeze(analyst, case, corpus, name="Men", rationale="Men", **left_out)
    assert len(reference.profiles_from(reference.population_forms(population), VPA_32)) == 21


def test_the_same_file_is_not_imported_twice(corpus):
    text = f"speaker,nasal\n{corpus.speakers.first()},1\n"
    imported(corpus, text)
    with pytest.raises(Refusal, match="imported already"):
        imported(corpus, text)
