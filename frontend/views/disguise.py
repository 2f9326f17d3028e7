"""Disguising a sample's voice: sliders with a preview, the copy, and how recognisable it is."""

from typing import Any

from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.http import content_disposition_header

from analysis.audio.wav import wav_bytes
from analysis.disguise.voice import CAVEATS
from analysis.errors import Refusal
from analysis.search.index import TITLES
from cases import access, audit, blinding, disguises, samples, storage
from cases.models.case import Case
from cases.models.disguise import DisguisedCopy
from cases.models.recording import Recording, Sample
from frontend.forms.base import refusals_on, submitted
from frontend.forms.tools import DisguiseForm, PreviewForm
from frontend.http import Request, csv_download, ranged, svg


def studio(request: Request, case_id: int) -> HttpResponse:
    case = access.get_case(request.user, case_id, "work" if request.method == "POST" else "read")
    form = submitted(request, DisguiseForm, case=case, samples=_open_samples(request, case))
    if form.is_valid():
        with refusals_on(form):
            given = {name: form.cleaned_data[name] for name in ("corpus", "criteria", "other")}
            sample = form.cleaned_data["sample"]
            copy = disguises.request_copy(request.user, sample, form.settings(), **given)
            return redirect("disguise_copy", copy.pk)
    copies = case.disguised_copies.select_related("sample__recording")
    if blinding.hides_known(request.user, case):
        copies = copies.filter(sample__recording__role=Recording.Role.QUESTIONED)
    context = {"case": case, "form": form, "copies": copies, "caveats": CAVEATS}
    return render(request, "disguise/studio.html", context)


def preview(request: Request, case_id: int) -> HttpResponse:
    case = access.get_case(request.user, case_id)
    form = PreviewForm(data=request.GET, case=case, samples=_open_samples(request, case))
    if not form.is_valid():
        raise Refusal("Choose a sample, and keep each setting within its slider.")
    sound = disguises.preview(request.user, form.cleaned_data["sample"], form.settings())
    return HttpResponse(wav_bytes(sound), "audio/wav")


def detail(request: Request, disguisedcopy_id: int) -> HttpResponse:
    copy = disguises.open_copy(request.user, disguisedcopy_id)
    context: dict[str, Any] = {"case": copy.case, "copy": copy}
    if copy.recognition:
        best_ranks = [min(attempt["ranks"].values()) for attempt in _attempts(copy)]
        context |= {"rows": _measures(copy), "plotted": _lrs(copy), "best_ranks": best_ranks}
    return render(request, "disguise/copy.html", context)


def audio(request: Request, disguisedcopy_id: int, *, attach: bool) -> HttpResponseBase:
    copy = disguises.open_copy(request.user, disguisedcopy_id)
    if not copy.sha256:
        raise Http404
    response = ranged(request, storage.path(copy.sha256).open("rb"), "audio/wav")
    what = f"disguised copy {copy.pk}"
    if attach:
        audit.record(request.user, "disguise.export", f"downloaded {what}", case=copy.case)
        # The name, like the file, says nothing of the case or the original.
        disposition = content_disposition_header(True, f"voice-{copy.sha256[:8]}.wav")
        response["Content-Disposition"] = str(disposition)
    else:
        audit.record_read(request.user, "disguise.play", f"listened to {what}", case=copy.case)
    return response


def plot(request: Request, disguisedcopy_id: int) -> HttpResponse:
    from analysis.plots.rankings import disguise_lrs

    lrs = _lrs(disguises.open_copy(request.user, disguisedcopy_id))
    if not lrs:
        raise Http404
    return svg(disguise_lrs(list(lrs), list(lrs.values())))


def export(request: Request, disguisedcopy_id: int) -> HttpResponse:
    copy = disguises.open_copy(request.user, disguisedcopy_id)
    columns = ["measure", *(attempt["version"] for attempt in _attempts(copy))]
    rows = [[title, *values] for title, _, values in _measures(copy)]
    sentence = f"exported the measures of disguised copy {copy.pk}"
    audit.record(request.user, "disguise.export", sentence, case=copy.case)
    return csv_download(f"disguise-{copy.pk}.csv", columns, rows)


def _open_samples(request: Request, case: Case) -> list[Sample]:
    hidden = blinding.hides_known(request.user, case)
    return samples.current_samples(case, Recording.Role.QUESTIONED if hidden else None)


def _attempts(copy: DisguisedCopy) -> list[dict[str, Any]]:
    if copy.recognition is None:
        raise Http404
    return copy.recognition["attempts"]


def _lrs(copy: DisguisedCopy) -> dict[str, float]:
    return {a["version"]: a["log10_lr"] for a in _attempts(copy) if a["log10_lr"] is not None}


def _measures(copy: DisguisedCopy) -> list[tuple[str, int, list[float | None]]]:
    """Each measure's title, its decimals, and its value for each version of the voice."""
    attempts = _attempts(copy)
    rows = [
        (f"Rank in a search: {TITLES[system]}", 0, [a["ranks"][system] for a in attempts])
        for system in attempts[0]["ranks"]
    ]
    if _lrs(copy):
        rows.append(("log₁₀ LR: all systems fused", 2, [a["log10_lr"] for a in attempts]))
        for title in dict.fromkeys(title for a in attempts for title in a["systems"]):
            rows.append((f"log₁₀ LR: {title}", 2, [a["systems"].get(title) for a in attempts]))
    return rows


COPY = "disguises/<int:disguisedcopy_id>/"
urlpatterns = [
    path("cases/<int:case_id>/disguises/", studio, name="disguise"),
    path("cases/<int:case_id>/disguises/preview.wav", preview, name="disguise_preview"),
    path(COPY, detail, name="disguise_copy"),
    path(f"{COPY}play.wav", audio, {"attach": False}, name="disguise_play"),
    path(f"{COPY}copy.wav", audio, {"attach": True}, name="disguise_download"),
    path(f"{COPY}recognition.svg", plot, name="disguise_plot"),
    path(f"{COPY}recognition.csv", export, name="disguise_export"),
]
