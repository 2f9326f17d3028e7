"""One listening form beside its recording, and the entries that it saves as they are made."""

from itertools import groupby
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import path
from django.views.decorators.http import require_POST

from analysis.auditory import profile, vpa
from analysis.auditory.protocols import Setting, figure
from analysis.errors import Refusal
from cases import recordings
from cases.listening import candidates, consensus, entries, forms, protocols, variables
from cases.models.listening import Assessment
from cases.models.user import User
from frontend.forms.listening import EntryForm
from frontend.http import Request

SHOWN_EDITS = 200


def form_page(request: Request, assessment_id: int) -> HttpResponse:
    form = forms.open_form(request.user, assessment_id)
    recording, speech_s = forms.recording_of(form), forms.speech_s(form)
    raters = []
    if form.consensus:
        locked = forms.newest(forms.locked_forms().filter(recording=recording, consensus=False))
        raters = [(other, consensus.degrees_like(other, form)) for other in locked]
    own = form.rater == request.user and (not form.case or form.case.state == "open")
    context = {
        "case": form.case,
        "recording": recording,
        "own": own,
        "speech_s": speech_s and int(speech_s),
        "short": speech_s is not None and speech_s < vpa.SPEECH_NEEDED_S,
        "needed_s": vpa.SPEECH_NEEDED_S,
        "groups": [
            (name, [_setting_row(form, setting, raters) for setting in settings])
            for name, settings in form.protocol.groups()
        ],
        "protocols": protocols.current(),
        "variables": [variable for variable in variables.in_order() if not variable.retired],
        "questions": [(q, form.profile.get(q.key, "")) for q in profile.QUESTIONS],
        "history": form.history.reverse()[:SHOWN_EDITS],
    }
    return render(
        request, "listening/form.html", context | _tokens(form) | {"editable": own and form.draft}
    )


def _setting_row(
    form: Assessment, setting: Setting, raters: list[tuple[Assessment, dict[str, int]]]
) -> dict[str, Any]:
    return {
        "setting": setting,
        "rating": form.ratings.get(setting.key, {}),
        "choices": [
            (d, figure(setting, d), form.protocol.word(setting, d)) for d in setting.degrees
        ],
        "raters": [
            (
                str(other),
                form.protocol.reading(setting, degrees.get(setting.key)),
                other.ratings.get(setting.key, {}).get("note", ""),
            )
            for other, degrees in raters
        ],
    }


def _tokens(form: Assessment) -> dict[str, Any]:
    named, counted = variables.all_variables(), forms.counts_of(form).counts
    ordered = sorted(form.tokens.all(), key=lambda token: token.variable)
    tokens = {key: list(own) for key, own in groupby(ordered, lambda token: token.variable)}
    tallies = [(v, counted[key], tokens.get(key, [])) for key, v in named.items() if key in counted]
    return {"form": form, "tallies": tallies, "editable": form.draft}


@require_POST
@transaction.atomic
def save_entry(request: Request, assessment_id: int) -> HttpResponse:
    form = forms.open_form(request.user, assessment_id)
    entry = EntryForm(request.POST).entry()
    form.edits = entry["seen"]
    if entry["action"] in ("token", "remove_token", "examined"):
        undo = _token_entry(request.user, form, entry)
        parts = {"tokens": render_to_string("listening/tokens.html", _tokens(form))}
        return JsonResponse({"seen": form.edits, "parts": parts, "undo": undo})
    return JsonResponse({"parts": _other_entry(request.user, form, entry), "seen": form.edits})


def _token_entry(user: User, form: Assessment, entry: dict[str, Any]) -> dict[str, Any] | None:
    """Returns the entry that would undo this one."""
    before = {token.pk: token for token in form.tokens.all()}
    if entry["action"] == "examined":
        entries.mark_examined(user, form, entry["key"], bool(entry["value"]))
        return None
    if entry["action"] == "remove_token":
        pk = _number(entry["value"], int)
        entries.remove_token(user, form, pk)
    else:
        start_s, end_s = _stretch(entry)
        heard = {"variable": entry["key"], "variant": entry["value"], "word": entry["word"]}
        pk = entries.add_token(user, form, start_s=start_s, end_s=end_s, **heard).pk
    if old := before.get(pk):
        where = {"start_s": old.start_s, "end_s": old.end_s, "word": old.word}
        return {"action": "token", "key": old.variable, "value": old.variant, **where}
    return {"action": "remove_token", "value": pk}


def _other_entry(user: User, form: Assessment, entry: dict[str, Any]) -> dict[str, str]:
    """Returns the parts of the page that it changes, by their ids."""
    key, value = entry["key"], entry["value"]
    match entry["action"]:
        case "degree":
            degree = value if value == entries.UNCLEAR else _number(value, int) if value else None
            entries.rate(user, form, key, degree=degree)
        case "rest_neutral":
            entries.rate_rest_neutral(user, form)
        case "note":
            entries.rate(user, form, key, note=value)
        case "profile":
            entries.describe(user, form, {key: value})
        case "counted":
            entries.set_counted_time(user, form, _number(value, float) if value else None)
        case "example" | "remove_example":
            stretch = _stretch(entry)
            kept = [e for e in form.ratings.get(key, {}).get("examples", []) if e != stretch]
            entries.rate(
                user, form, key, examples=kept + [stretch] * (entry["action"] == "example")
            )
            row = _setting_row(form, form.protocol.setting(key), [])
            context = {"form": form, "row": row, "editable": True}
            return {f"examples-{key}": render_to_string("listening/examples.html", context)}
        case _:
            raise Refusal("The form takes no such entry. Reload the page.")
    return {}


def _stretch(entry: dict[str, Any]) -> list[float]:
    return [entry["start_s"] or 0.0, entry["end_s"] or 0.0]


def _number(text: str, kind: type) -> Any:
    try:
        return kind(text[:18])
    except ValueError:
        raise Refusal(f"“{text[:40]}” is not a number that fits here.") from None


def search(request: Request, assessment_id: int) -> HttpResponse:
    form = forms.open_form(request.user, assessment_id)
    variable = variables.variable(request.GET.get("variable", ""))
    found = candidates.find(form, variable, request.GET.get("words", "")[:300])
    return render(request, "listening/hits.html", {"form": form, "found": found})


@require_POST
def start(request: Request, recording_id: int) -> HttpResponse:
    recording = recordings.open_recording(request.user, recording_id)
    form = forms.start(request.user, recording, request.POST.get("protocol", vpa.DEFAULT))
    return redirect("listening_form", form.pk)


@require_POST
def change_protocol(request: Request, assessment_id: int) -> HttpResponse:
    form = _as_seen(request, assessment_id)
    entries.change_protocol(request.user, form, request.POST.get("protocol", ""))
    return redirect("listening_form", form.pk)


@require_POST
def lock(request: Request, assessment_id: int) -> HttpResponse:
    form = _as_seen(request, assessment_id)
    try:
        forms.lock(request.user, form)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect("listening_form", form.pk)
    messages.success(request, f"The form on {form.recording} is locked.")
    return _back_to_list(form)


@require_POST
def revise(request: Request, assessment_id: int) -> HttpResponse:
    form = forms.open_form(request.user, assessment_id)
    reason = entries.checked_text(request.POST.get("reason", ""))
    return redirect("listening_form", forms.revise(request.user, form, reason=reason).pk)


@require_POST
def abandon(request: Request, assessment_id: int) -> HttpResponse:
    # Not `open_form`: a manager may set aside a draft that they may not read.
    form = get_object_or_404(Assessment, pk=assessment_id)
    forms.abandon(request.user, form)
    return _back_to_list(form)


def _as_seen(request: Request, assessment_id: int) -> Assessment:
    form = forms.open_form(request.user, assessment_id)
    form.edits = EntryForm(request.POST).entry()["seen"]
    return form


def _back_to_list(form: Assessment) -> HttpResponse:
    if form.speaker_id:
        return redirect("ratings_speaker", form.speaker_id)
    return redirect("listening", form.case_id)


urlpatterns = [
    path("recordings/<int:recording_id>/forms/", start, name="listening_start"),
    path("forms/<int:assessment_id>/", form_page, name="listening_form"),
    path("forms/<int:assessment_id>/entries/", save_entry, name="listening_entry"),
    path("forms/<int:assessment_id>/search/", search, name="listening_search"),
    path("forms/<int:assessment_id>/protocol/", change_protocol, name="listening_protocol"),
    path("forms/<int:assessment_id>/lock/", lock, name="listening_lock"),
    path("forms/<int:assessment_id>/revise/", revise, name="listening_revise"),
    path("forms/<int:assessment_id>/abandon/", abandon, name="listening_abandon"),
]
