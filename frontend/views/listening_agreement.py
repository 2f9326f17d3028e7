"""The raters' forms on one recording side by side, with their agreement."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from cases import audit, recordings
from cases.listening import consensus, exports, forms, variables
from frontend.http import Request
from frontend.views.listening import case_csv


def agreement(request: Request, recording_id: int) -> HttpResponse:
    recording = recordings.open_recording(request.user, recording_id)
    pairs = consensus.agreement(request.user, recording)
    sentence = f"read the raters' agreement on recording {recording.pk}"
    audit.record_read(request.user, "form.read", sentence, case=recording.case)
    locked = list(forms.locked_forms().filter(recording=recording))
    shown = [form for form in locked if form.blind_to_raters or form in forms.newest(locked)]
    shown.sort(key=lambda form: form.consensus)
    lead = next((form for form in shown if form.degrees), None)
    rows = []
    if lead:
        columns = [consensus.degrees_like(form, lead) for form in shown]
        for setting in lead.protocol.settings:
            degrees = [column.get(setting.key) for column in columns]
            blind = [d for d, f in zip(degrees, shown, strict=True) if f.blind_to_raters]
            given = [degree for degree in blind if degree is not None] or [0]
            readings = [(d, lead.protocol.reading(setting, d)) for d in degrees]
            if any(degree is not None for degree in degrees):
                rows.append((setting, readings, max(given) - min(given)))
    named = variables.all_variables()
    context = {
        "case": recording.case,
        "recording": recording,
        "pairs": pairs,
        "forms": shown,
        "rows": rows,
        "disputed_tokens": [
            (named[a.variable].name, a, pair.first, b, pair.second)
            for pair in pairs
            for a, b in pair.differing_tokens
        ],
        "uncounted": [f for f in shown if not (f.blind_to_raters or f.consensus)],
        "open_form": recording.assessments.filter(state="draft").first(),
        "is_rater": any(form.rater_id == request.user.pk for form in locked),
    }
    return render(request, "listening/agreement.html", context)


def export(request: Request, recording_id: int) -> HttpResponse:
    recording = recordings.open_recording(request.user, recording_id)
    sheet = exports.agreement(consensus.agreement(request.user, recording))
    return case_csv(request, recording.case, "agreement", sheet)


@require_POST
def start_consensus(request: Request, recording_id: int) -> HttpResponse:
    recording = recordings.open_recording(request.user, recording_id)
    return redirect("listening_form", consensus.start_consensus(request.user, recording).pk)


urlpatterns = [
    path("recordings/<int:recording_id>/agreement/", agreement, name="listening_agreement"),
    path("recordings/<int:recording_id>/agreement.csv", export, name="listening_agreement_csv"),
    path("recordings/<int:recording_id>/consensus/", start_consensus, name="listening_consensus"),
]
