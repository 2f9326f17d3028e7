"""A case's Listening step: who has described what, what is still closed, and the exports."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from analysis.auditory import profile, vpa
from cases import access, audit, blinding, corpora, recordings
from cases.compiled import compiled
from cases.listening import exports, findings, forms, protocols, reveals
from cases.models.case import Case
from cases.models.listening import Assessment, Reveal
from cases.models.recording import Recording
from cases.models.user import User
from frontend.http import Request, csv_download


def overview(request: Request, case_id: int) -> HttpResponse:
    user, case = request.user, access.get_case(request.user, case_id)
    begun, exhibits = _forms(case.pk), _exhibits(case.pk)
    visible = forms.visible_forms(user, case) if begun else []
    in_use = {recording.pk for recording in exhibits}
    everyone = [form for form in begun if form.recording_id in in_use]
    closed = {
        Reveal.What.KNOWN: blinding.hides_known(user, case),
        Reveal.What.RESULT: blinding.hides_result(user, case),
        Reveal.What.FORMS: bool(begun and blinding.unseen_by(user, case)),
    }
    sides = [
        {
            "role": role,
            "hidden": role == Recording.Role.KNOWN and closed[Reveal.What.KNOWN],
            "rows": [recording_row(user, r, everyone, visible) for r in exhibits if r.role == role],
        }
        for role in recordings.CASE_ROLES
    ]
    shows_findings = begun and not blinding.hides_findings(user, case)
    context = {
        "case": case,
        "sides": sides,
        "protocols": protocols.current(),
        "usual_protocol": everyone[0].protocol.key if everyone else vpa.DEFAULT,
        "closed": [
            (what, reveals.is_due(user, case, what)) for what, shut in closed.items() if shut
        ],
        "early": _early_reveals(case.pk),
        "findings": findings.findings(case) if shows_findings else [],
        "comparable": len({forms.recording_of(form).role for form in visible}) == 2,
        "sheets": list(exports.FORM_SHEETS) if visible else [],
    }
    profiled = [f for f in visible if f.profile and forms.recording_of(f).role == "questioned"]
    standing = forms.newest(form for form in profiled if form.locked)
    standing.sort(key=lambda form: (not form.consensus, form.rater_id != user.pk))
    if standing:
        context |= {"profiled": standing[0], "answers": profile.answers(standing[0].profile)}
    return render(request, "listening/overview.html", context)


@compiled
def _forms(case_id: int) -> QuerySet[Assessment]:
    return Assessment.objects.filter(case=case_id)


@compiled
def _exhibits(case_id: int) -> QuerySet[Recording]:
    return Recording.objects.filter(case=case_id, withdrawn="").defer("triage")


@compiled
def _early_reveals(case_id: int) -> QuerySet[Reveal]:
    return Reveal.objects.filter(case=case_id).exclude(reason="").select_related("user")


def recording_row(
    user: User, recording: Recording, everyone: list[Assessment], visible: list[Assessment]
) -> dict[str, Any]:
    """Of a form that the user may not read, the page gets only its rater and its state."""
    here = [form for form in everyone if form.recording_id == recording.pk]
    live = [form for form in here if form.state != Assessment.State.ABANDONED]
    own = [form for form in live if form.rater_id == user.pk and not form.consensus]
    raters = {form.rater_id for form in live if form.locked}
    return {
        "recording": recording,
        "forms": [(form, form in visible) for form in here if form in live or form in visible],
        "own": own[-1] if own else None,
        "agreement": len(raters) > 1 and all(form in visible for form in live if form.locked),
    }


def population(request: Request, assessment_id: int) -> HttpResponse:
    """From the profile of the questioned voice to a population definition that starts from it."""
    form = forms.open_form(request.user, assessment_id)
    if not form.case or forms.recording_of(form).role != Recording.Role.QUESTIONED:
        raise Http404
    suggestion = profile.suggested_population(form.profile)
    context = {
        "case": form.case,
        "form": form,
        "suggestion": suggestion,
        "query": urlencode(suggestion),
        "corpora": corpora.corpora_for(form.case),
    }
    return render(request, "listening/population.html", context)


@require_POST
def reveal(request: Request, case_id: int) -> HttpResponse:
    case = access.get_case(request.user, case_id)
    what = request.POST.get("what", "")
    reveals.reveal(request.user, case, what, reason=request.POST.get("reason", ""))
    messages.info(request, f"You can now see {Reveal.What(what).label}. This is on record.")
    back = request.POST.get("next", "")
    if back.startswith("/") and url_has_allowed_host_and_scheme(back, None):
        return redirect(back)
    return redirect("listening", case.pk)


def export(request: Request, case_id: int, sheet: str) -> HttpResponse:
    case = access.get_case(request.user, case_id)
    if sheet not in exports.FORM_SHEETS:
        raise Http404
    visible = forms.visible_forms(request.user, case)
    return case_csv(request, case, sheet, exports.FORM_SHEETS[sheet](visible))


def case_csv(request: Request, case: Case | None, name: str, sheet: exports.Sheet) -> HttpResponse:
    audit.record(request.user, "form.export", f"exported the listening {name}", case=case)
    return csv_download(f"listening-{name}.csv", *sheet)


urlpatterns = [
    path("cases/<int:case_id>/listening/", overview, name="listening"),
    path("cases/<int:case_id>/listening/reveal/", reveal, name="listening_reveal"),
    path("cases/<int:case_id>/listening/forms/<slug:sheet>.csv", export, name="listening_csv"),
    path("forms/<int:assessment_id>/population/", population, name="listening_population"),
]
