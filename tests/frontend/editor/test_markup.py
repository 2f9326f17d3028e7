import io
import json

import numpy as np
import parselmouth
import pytest
import soundfile
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from parselmouth.praat import call

from cases import samples
from cases.markup import revisions
from cases.models.audit import AuditEvent
from tests.analysis.audio.signals import encoded, tone
from tests.fixtures.lab import add_exhibit, run_jobs


def tier(name, kind, *items):
    return {"name": name, "kind": kind, "items": [[*item, ""][:3] for item in items]}


TALK = [
    tier("Caller", "speaker", (0, 4), (6, 8)),
    tier("Operator", "speaker", (3, 6)),
    tier("Left out", "exclusion", (1, 2, "door")),
    tier("Said", "transcript", (0, 4, "həˈləʊ")),
]


@pytest.fixture
def post(client, analyst, questioned):
    client.force_login(analyst)

    def send(action, recording=questioned, **fields):
        if "tiers" in fields:
            fields["tiers"] = SimpleUploadedFile("blob", json.dumps(fields["tiers"]).encode())
        return client.post(reverse(f"editor_{action}", args=[recording.pk]), fields)

    return send


def test_a_save_from_an_older_copy_changes_nothing(post, questioned):
    assert post("save", tiers=TALK, version=0).json()["version"] == 1
    assert post("save", tiers=[], version=0).status_code == 409
    assert post("use", name="Caller", channel=1, version=0).status_code == 409
    assert revisions.stored_tiers(questioned) == TALK


def test_small_edits_share_a_revision_and_the_trail_has_each(post, questioned):
    post("save", tiers=TALK, version=0)
    post("save", tiers=TALK[:3], version=1)
    assert questioned.markups.count() == 1
    event = AuditEvent.objects.filter(action="markup.save").latest("id")
    assert event.detail.changes["labels"] == [[["Said", 0, 4, "həˈləʊ"]], []]


def test_a_revision_that_was_used_is_kept_and_can_be_restored(post, questioned):
    post("save", tiers=TALK, version=0)
    post("use", name="Caller", channel=1, version=1)
    assert post("save", tiers=TALK[:2], version=1).json()["sample"]["tier"] is None
    state = post("restore", revision=1, version=2).json()
    assert (state["tiers"], state["sample"]["tier"]) == (TALK, "Caller")
    assert [len(markup.tiers) for markup in questioned.markups.all()] == [4, 2, 4]


@pytest.mark.parametrize(
    ("fields", "spans"),
    [({}, ((0, 1), (2, 3), (6, 8))), ({"with_overlap": "on"}, ((0, 1), (2, 4), (6, 8)))],
)
def test_the_sample_is_the_speaker_less_exclusions_and_overlap(post, questioned, fields, spans):
    post("save", tiers=TALK, version=0)
    post("use", name="Caller", channel=1, version=1, **fields)
    assert samples.current_sample(questioned).spans == spans


def test_a_speaker_with_nothing_left_never_becomes_the_whole_recording(post, questioned):
    post("save", tiers=[tier("A", "speaker", (1, 2)), tier("B", "speaker", (0, 3))], version=0)
    assert b"No speech is left" in post("use", name="A", channel=1, version=1).content
    assert questioned.samples.count() == 1


@pytest.mark.parametrize(
    "tiers",
    [
        7,
        [{"name": "A"}],
        [tier("A", "song")],
        [tier(" ", "note")],
        [tier("A", "note"), tier("A", "note")],
        [tier("A", "note", (2, 1))],
        [tier("A", "note", (0, 999))],
        [tier("A", "note", (0, float("nan")))],
        [tier("A", "note", (0, 1, [5]))],
    ],
)
def test_what_is_no_markup_is_refused(post, questioned, tiers):
    assert post("save", tiers=tiers, version=0).status_code == 400
    assert not questioned.markups.exists()


def test_imported_tiers_are_added_and_a_bad_file_changes_nothing(post, questioned):
    post("save", tiers=TALK, version=0)
    bad = post("import", file=SimpleUploadedFile("a.txt", b"0\t1\tA\n2\tx\tB\n"), version=1)
    assert b"a.txt, line 2" in bad.content
    assert revisions.stored_tiers(questioned) == TALK
    file = SimpleUploadedFile("a.txt", b"0\t1\tCaller\n2\t3\tB\n")
    assert post("import", file=file, kind="by_label", version=1).json()["tiers"] == [
        *TALK,
        tier("Caller (2)", "speaker", (0, 1, "Caller")),
        tier("B", "speaker", (2, 3, "B")),
    ]


def test_an_exported_textgrid_comes_back_with_its_speakers(post, client, questioned, known):
    post("save", tiers=TALK, version=0)
    grid = client.get(reverse("editor_textgrid", args=[questioned.pk])).content
    tiers = post("import", known, file=SimpleUploadedFile("a", grid), version=0).json()["tiers"]
    assert [t["kind"] for t in tiers[:3]] == ["speaker", "speaker", "exclusion"]
    assert tiers[3]["items"] == TALK[3]["items"]


def test_the_exports_of_an_mp3_agree_in_praat(post, client, analyst, case, tmp_path):
    beep = np.r_[np.zeros(16000), tone(1000, 0.5), np.zeros(8000)].astype(np.float32)
    mp3 = add_exhibit(analyst, case, encoded(tmp_path / "a.mp3", beep, "libmp3lame"), "known")
    post("save", mp3, tiers=[tier("Beep", "note", (1, 1.5))], version=0)
    wav = client.get(reverse("viewer_export", args=[mp3.pk, 1])).getvalue()
    (tmp_path / "wav").write_bytes(wav)
    (tmp_path / "grid").write_bytes(client.get(reverse("editor_textgrid", args=[mp3.pk])).content)
    sound, grid = (parselmouth.read(str(tmp_path / name)) for name in ("wav", "grid"))
    loud_s = sound.xs()[abs(sound.values[0]) > 0.15]
    marked_s = [call(grid, f"Get {edge} time of interval", 1, 2) for edge in ("start", "end")]
    assert loud_s[[0, -1]] == pytest.approx(marked_s, abs=0.001)
    assert grid.xmax == sound.xmax


def test_playback_is_exactly_the_stretch_and_is_audited(post, client, questioned, voice_files):
    original, rate_hz = soundfile.read(voice_files["questioned"])
    url = reverse("playback", args=[questioned.pk, 1])
    stretch = {"start_s": 20001 / rate_hz, "end_s": 30002 / rate_hz}
    wav = client.get(url, stretch).getvalue()
    assert np.array_equal(soundfile.read(io.BytesIO(wav))[0], original[20001:30002])
    part = client.get(url, stretch, headers={"Range": "bytes=40-99"})
    assert (part.status_code, part.getvalue()) == (206, wav[40:100])
    assert AuditEvent.objects.filter(action="recording.play").count() == 1


def test_a_proposal_is_made_by_a_job_and_marks_nothing_itself(post, client, questioned):
    url = post("propose", speakers=1, channel=1).json()["url"]
    assert "turns" not in client.get(url).json()
    run_jobs()
    assert len(client.get(url).json()["turns"]) == 1
    assert not questioned.markups.exists()


def test_a_reviewer_reads_and_cannot_edit(post, client, reviewer, case):
    client.force_login(reviewer)
    assert b"Read only" in client.get(reverse("editor", args=[case.pk])).content
    assert post("save", tiers=TALK, version=0).status_code == 403


def test_nothing_of_a_known_recording_shows_in_blind_order(post, client, case, known, stranger):
    names = "viewer_about playback viewer_export viewer_waveform viewer_spectrogram viewer_tracks"
    urls = [reverse(name, args=[known.pk, 1]) for name in names.split()]
    urls += [reverse(name, args=[known.pk]) for name in ("editor_state", "editor_textgrid")]
    case.blind_order = True
    case.save()
    assert {client.get(url).status_code for url in urls} == {403}
    page = client.get(reverse("editor", args=[case.pk]), {"first": known.pk})
    assert known.filename not in page.text
    client.force_login(stranger)
    assert {client.get(url).status_code for url in urls} == {404}
