import io
import zipfile

import pytest

from analysis.errors import Refusal
from cases import corpora, populations, storage
from cases.models.corpus import Corpus
from cases.models.recording import Recording
from tests.fixtures.lab import run_jobs


def uploaded(analyst, files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        for name, content in files.items():
            packed.writestr(name, content)
    corpus = corpora.upload_zip(analyst, archive, name="Zip", licence="Test")
    run_jobs()
    return Corpus.objects.get(pk=corpus.pk)


def test_a_folder_tree_is_previewed_and_then_imported(analyst, voice_files):
    audio = [path.read_bytes() for path in voice_files.values()]
    corpus = uploaded(
        analyst, dict(zip(["007/a/1.wav", "007/b/1.wav", "8/a/1.wav"], audio, strict=True))
    )
    assert corpus.preview["speakers_with_two_sessions"] == 1
    assert not Recording.objects.exists()
    archive = storage.path(corpus.archive_sha256)
    assert archive.exists()
    corpora.confirm_import(analyst, corpus)
    run_jobs()
    entries = corpora.entries_of(corpus)
    assert [(e.speaker.code, e.session) for e in entries] == [
        ("007", "a"),
        ("007", "b"),
        ("8", "a"),
    ]
    assert [e.recording.path.read_bytes() for e in entries] == audio


def test_one_bad_row_stops_the_whole_import(analyst, voice_files):
    files = {
        "manifest.csv": "file,speaker,session\ngood.wav,1,a\nlost.wav,1,b\ntext.wav,2,a\n",
        "good.wav": voice_files["known"].read_bytes(),
        "text.wav": "not sound at all " * 50,
    }
    corpus = uploaded(analyst, files)
    listed = " ".join(corpus.preview["problems"])
    assert "lost.wav" in listed and "text.wav" in listed
    with pytest.raises(Refusal, match="no problems"):
        corpora.confirm_import(analyst, corpus)


def test_a_manifest_in_a_zip_cannot_name_a_file_outside_it(analyst, voice_files):
    corpus = uploaded(
        analyst, {"manifest.csv": f"file,speaker,session\n{voice_files['known']},1,a\n"}
    )
    assert not corpora.can_import(corpus)
    assert not corpus.preview.get("recordings")


def test_a_frozen_population_holds_exactly_who_was_chosen(analyst, case, corpus, population):
    gone = corpus.speakers.first().code
    words = {"name": "Fewer", "rationale": "Test", "excluded_speakers": [gone]}
    with pytest.raises(Refusal, match="confirmed identity"):
        populations.freeze(analyst, case, corpus, **words)
    fewer = populations.freeze(analyst, case, corpus, exclusion_reason="He is the suspect", **words)
    assert {m.speaker for m in population.members()} - {m.speaker for m in fewer.members()} == {
        gone
    }
    assert fewer.sha256 != population.sha256


def test_synthetic_voices_cannot_serve_a_real_case(analyst, case, corpus):
    corpus.synthetic = True
    with pytest.raises(Refusal, match="Synthetic"):
        populations.freeze(analyst, case, corpus, name="All", rationale="Test")
