"""A case's recordings: uploading, each one's triage sheet, and choosing the speaker's part."""

from django.contrib import messages
from django.db.models import QuerySet
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from analysis.errors import Refusal
from cases import access, blinding, recordings, samples
from cases.compiled import compiled
from cases.models.recording import Recording
from frontend.forms.base import ReasonForm, refusals_on, submitted
from frontend.forms.recordings import SampleForm, UploadForm
from frontend.http import Request


def listing(request: Request, case_id: int) -> HttpResponse:
    case = access.get_case(request.user, case_id)
    marked = {sample.recording_id: sample for sample in samples.current_samples(case)}
    rows = [(r, marked.get(r.pk)) for r in _recordings(case.pk)]
    sides = [
        {
            "role": role,
            "hidden": role == Recording.Role.KNOWN and blinding.hides_known(request.user, case),
            "rows": [row for row in rows if row[0].role == role],
        }
        for role in recordings.CASE_ROLES
    ]
    return render(request, "recordings/list.html", {"case": case, "sides": sides})


@compiled
def _recordings(case_id: int) -> QuerySet[Recording]:
    return Recording.objects.filter(case=case_id).select_related("triage_job")


@require_POST
def upload(request: Request, case_id: int) -> HttpResponse:
    case = access.get_case(request.user, case_id, "upload")
    form = UploadForm(request.POST, request.FILES)
    if not form.is_valid():
        raise Refusal(" ".join(f"{k.capitalize()}: {v[0]}" for k, v in form.errors.items()))
    fields = form.cleaned_data
    recording, new = recordings.add_recording(
        request.user, case, filename=fields["file"].name, **fields
    )
    if not new:
        messages.info(request, f"That file is already here, as {recording}.")
    return HttpResponse(status=204)


def sheet(request: Request, recording_id: int) -> HttpResponse:
    recording = recordings.open_recording(request.user, recording_id)
    case = recordings.case_of(recording)
    form = submitted(request, SampleForm, recording=recording)
    if form.is_valid():
        with refusals_on(form):
            samples.mark_sample(request.user, recording, **form.sample_fields())
            messages.success(request, f"The speaker is marked in {recording}.")
            return redirect("recording", case.pk)
    context = {"case": case, "recording": recording, "form": form, "reason_form": ReasonForm()}
    return render(request, "recordings/sheet.html", context)


def original(request: Request, recording_id: int) -> FileResponse:
    recording = recordings.open_original(request.user, recording_id)
    return FileResponse(
        recording.path.open("rb"),
        as_attachment=True,
        filename=recording.filename,
        content_type="application/octet-stream",
    )


@require_POST
def withdraw(request: Request, recording_id: int) -> HttpResponse:
    recording = recordings.open_recording(request.user, recording_id, "work")
    form = ReasonForm(request.POST)
    if not (recording.withdrawn or form.is_valid()):
        raise Refusal("Give the reason for withdrawing this recording.")
    reason = "" if recording.withdrawn else form.cleaned_data["reason"]
    recordings.withdraw(request.user, recording, reason=reason)
    return redirect("recording", recording.case_id)


@require_POST
def examine_again(request: Request, recording_id: int) -> HttpResponse:
    recordings.examine_again(request.user, recordings.open_recording(request.user, recording_id))
    return redirect("recording_sheet", recording_id)


urlpatterns = [
    path("cases/<int:case_id>/recordings/", listing, name="recording"),
    path("cases/<int:case_id>/recordings/upload/", upload, name="recording_upload"),
    path("recordings/<int:recording_id>/", sheet, name="recording_sheet"),
    path("recordings/<int:recording_id>/original/", original, name="recording_original"),
    path("recordings/<int:recording_id>/withdraw/", withdraw, name="recording_withdraw"),
    path("recordings/<int:recording_id>/examine/", examine_again, name="recording_examine"),
]
