"""Sound and pictures of any stretch of a recording. Channels count from 1 in these addresses."""

from dataclasses import asdict
from pathlib import PurePath
from typing import Any

from django.http import HttpResponse, HttpResponseBase, JsonResponse
from django.urls import path
from django.utils.http import content_disposition_header

from analysis.audio.decode import probe
from analysis.audio.working_copy import WorkingCopy
from analysis.display import spectrogram as spectrograms
from analysis.display.waveform import waveform as outline
from analysis.errors import Refusal
from analysis.spans import Span
from cases import audit, recordings
from cases.markup import revisions
from cases.models.recording import Recording
from cases.working_copies import working_copy
from frontend.forms.editor import SpectrogramForm, StretchForm, TracksForm, WaveformForm, cleaned
from frontend.http import Request, ranged


def _viewed(request: Request, recording_id: int) -> Recording:
    recording = recordings.open_recording(request.user, recording_id)
    sentence = f"viewed recording {recording.pk}"
    audit.record_read(request.user, "recording.view", sentence, case=recording.case)
    return recording


def _stretch(
    request: Request, recording: Recording, channel: int, form: type[StretchForm] = StretchForm
) -> tuple[WorkingCopy, Span, dict[str, Any]]:
    """The channel, the stretch of it that is asked for, and the form's other fields."""
    fields, copy = cleaned(form(request.GET)), working_copy(recording, channel - 1)
    start_s, end_s = fields.pop("start_s") or 0, fields.pop("end_s")
    span = Span(start_s, copy.duration_s if end_s is None else min(end_s, copy.duration_s))
    if span.duration_s <= 0:
        raise Refusal(f"Choose a stretch within the recording's {copy.duration_s:.2f} s.")
    return copy, span, fields


def playback(request: Request, recording_id: int, channel: int) -> HttpResponseBase:
    recording = recordings.open_recording(request.user, recording_id)
    copy, span, _ = _stretch(request, recording, channel)
    sentence = f"played channel {channel} of recording {recording.pk}"
    audit.record_read(request.user, "recording.play", sentence, case=recording.case)
    return ranged(request, copy.open_wav(span), "audio/wav")


def export_wav(request: Request, recording_id: int, channel: int) -> HttpResponseBase:
    recording = recordings.open_recording(request.user, recording_id)
    copy, span, _ = _stretch(request, recording, channel)
    times = f"{span.start_s:.3f}-{span.end_s:.3f}"
    sentence = f"exported {times} s of channel {channel} of recording {recording.pk} as WAV"
    audit.record(request.user, "recording.export", sentence, case=recording.case)
    name = PurePath(recording.filename).stem
    name += f"_channel{channel}" * (len(recording.triage) > 1)
    name += f"_{times}" * (span.duration_s < copy.duration_s)
    response = ranged(request, copy.open_wav(span), "audio/wav")
    response["Content-Disposition"] = content_disposition_header(True, f"{name}.wav") or ""
    return response


def about(request: Request, recording_id: int, channel: int) -> JsonResponse:
    recording = _viewed(request, recording_id)
    copy = working_copy(recording, channel - 1)
    facts = {
        "rate_hz": copy.rate_hz,
        "duration_s": copy.duration_s,
        "channels": len(recording.triage) or probe(recording.path, recording.filename).channels,
        "tiers": revisions.stored_tiers(recording),
    }
    return JsonResponse(facts)


def waveform(request: Request, recording_id: int, channel: int) -> JsonResponse:
    copy, span, fields = _stretch(request, _viewed(request, recording_id), channel, WaveformForm)
    return JsonResponse(vars(outline(copy, span, **fields)))


def spectrogram(request: Request, recording_id: int, channel: int) -> HttpResponse:
    copy, span, fields = _stretch(request, _viewed(request, recording_id), channel, SpectrogramForm)
    range_db = fields.pop("range_db")
    level_db = spectrograms.power_db(copy, span, **fields)
    png = spectrograms.picture(level_db, top_hz=fields["top_hz"], range_db=range_db)
    return HttpResponse(png, "image/png")


def tracks(request: Request, recording_id: int, channel: int) -> JsonResponse:
    from analysis.display import tracks as trackers

    recording = _viewed(request, recording_id)
    copy, span, fields = _stretch(request, recording, channel, TracksForm)
    if span.duration_s > trackers.LONGEST_S + 1:
        raise Refusal(f"Zoom in to {trackers.LONGEST_S} s or less to see f0 and formants.")
    sheet = recording.triage[channel - 1] if len(recording.triage) >= channel else {}
    found = trackers.tracks(copy, span, bandwidth_hz=sheet.get("bandwidth_hz"), **fields)
    return JsonResponse(asdict(found))


_CHANNEL = "recordings/<int:recording_id>/channels/<int:channel>/"
urlpatterns = [
    path(_CHANNEL, about, name="viewer_about"),
    path(_CHANNEL + "sound.wav", playback, name="playback"),
    path(_CHANNEL + "export.wav", export_wav, name="viewer_export"),
    path(_CHANNEL + "waveform", waveform, name="viewer_waveform"),
    path(_CHANNEL + "spectrogram.png", spectrogram, name="viewer_spectrogram"),
    path(_CHANNEL + "tracks", tracks, name="viewer_tracks"),
]
