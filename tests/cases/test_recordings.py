import errno
import hashlib
import io

import numpy as np
import pytest
import soundfile

from analysis.errors import Refusal
from analysis.spans import Span
from cases import recordings, samples, staleness, storage
from tests.fixtures.lab import run_jobs


def upload(analyst, case, content, **options):
    options = {"filename": "call.wav", "role": "questioned"} | options
    return recordings.add_recording(analyst, case, io.BytesIO(content), **options)


def test_the_original_comes_back_byte_for_byte(client, analyst, questioned, voice_files):
    client.force_login(analyst)
    sent = voice_files["questioned"].read_bytes()
    assert client.get(f"/recordings/{questioned.pk}/original/").getvalue() == sent
    assert questioned.sha256 == hashlib.sha256(sent).hexdigest()


def test_the_same_file_again_is_the_first_recording(analyst, case):
    first, _ = upload(analyst, case, b"some bytes")
    assert upload(analyst, case, b"some bytes", filename="copy.wav") == (first, False)


def test_a_wrong_hash_stores_nothing(analyst, case):
    with pytest.raises(Refusal, match="not the one stated"):
        upload(analyst, case, b"garbled on the way", sha256="0" * 64)
    assert not storage.path(hashlib.sha256(b"garbled on the way").hexdigest()).exists()
    assert not case.recordings.exists()


def test_a_full_disk_leaves_nothing_half_made(analyst, case, monkeypatch, settings):
    def full(path):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(storage, "sync", full)
    with pytest.raises(storage.DiskFull):
        upload(analyst, case, b"too much")
    assert not case.recordings.exists()
    assert not list(settings.FILE_UPLOAD_TEMP_DIR.glob("*/part"))


def test_a_file_that_is_not_audio_is_kept_and_named_as_such(client, analyst, case):
    recording, _ = upload(analyst, case, b"Dear analyst, here is a letter." * 99)
    run_jobs()
    client.force_login(analyst)
    page = client.get(f"/recordings/{recording.pk}/").text
    assert "call.wav is not" in page and "fault in the program" not in page
    assert recording.path.exists()


def test_differing_channels_get_a_sheet_each_and_none_is_chosen(client, analyst, case, voice_files):
    speech, rate = soundfile.read(voice_files["known"])
    stereo = io.BytesIO()
    soundfile.write(stereo, np.stack([np.zeros_like(speech), speech], 1), rate, format="WAV")
    recording, _ = upload(analyst, case, stereo.getvalue())
    run_jobs()
    recording.refresh_from_db()
    assert [sheet["net_speech_s"] > 5 for sheet in recording.triage] == [False, True]
    client.force_login(analyst)
    assert "channel" in client.post(f"/recordings/{recording.pk}/", {}).context["form"].errors


def test_a_correction_is_a_new_revision_that_makes_results_stale(analyst, case, questioned):
    before = staleness.inputs(case)
    assert samples.mark_sample(analyst, questioned, channel=0).revision == 1
    assert staleness.reasons(before, staleness.inputs(case)) == []
    sample = samples.mark_sample(analyst, questioned, channel=0, spans=[Span(1, 2.5)])
    assert (sample.revision, sample.offsets) == (2, [[16000, 40000]])
    assert staleness.reasons(before, staleness.inputs(case))


@pytest.mark.parametrize("span", [Span(3, 2), Span(1, 999), Span(-1, 2)])
def test_an_impossible_range_is_refused(analyst, questioned, span):
    with pytest.raises(Refusal, match="stretch"):
        samples.mark_sample(analyst, questioned, channel=0, spans=[span])
