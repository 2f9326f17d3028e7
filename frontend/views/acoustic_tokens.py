"""Each token's track on the spectrogram, and the analyst's review of it."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from analysis.phonetics import exports
from analysis.phonetics.quantities import category_name
from analysis.phonetics.tokens import Token
from cases import access, audit
from cases.acoustics import measuring, reviewing
from cases.models.case import Case
from frontend.forms.acoustics import PERCENTS, ReviewForm
from frontend.forms.base import refusals_on, submitted
from frontend.http import Request, csv_download


def _sound(token: Token) -> str:
    return category_name("vowels" if token.kind == "vowel" else "filled_pauses", token.category)


def token_page(
    request: Request, measurement_id: int, recording_id: int, number: int
) -> HttpResponse:
    right: access.Right = "work" if request.method == "POST" else "read"
    tokens = reviewing.open_tokens(request.user, measurement_id, recording_id, right)
    if not 1 <= number <= len(tokens.current):
        raise Http404
    token, case = tokens.current[number - 1], tokens.measurement.case
    history = list(tokens.history(token))
    window_ms = history[-1].window_ms if history else reviewing.USUAL_WINDOW_MS
    form = submitted(request, ReviewForm, token=token, window_ms=window_ms)
    if form.is_valid():
        with refusals_on(form):
            typed = {
                n: form.cleaned_data[n] for n in ("state", "reason", "ceiling_hz", "window_ms")
            }
            row = reviewing.review(request.user, tokens, number, track_hz=form.track_hz, **typed)
            messages.success(request, f"{row.get_state_display()}, and put on record.")
            return redirect("acoustics_token", measurement_id, recording_id, number)
    numbered = list(enumerate(tokens.current, 1))
    alike = [(n, each) for n, each in numbered if _sound(each) == _sound(token)]
    firsts = {_sound(each): n for n, each in reversed(numbered)}
    context = {
        "case": case,
        "measurement": tokens.measurement,
        "stale": measuring.stale_reasons(tokens.measurement),
        "recording": tokens.sample.recording,
        "channel": tokens.sample.channel + 1,
        "token": token,
        "number": number,
        "sound": _sound(token),
        "sounds": sorted(firsts.items()),
        "alike": alike,
        "previous": next((n for n, _ in reversed(alike) if n < number), None),
        "following": next((n for n, _ in alike if n > number), None),
        "history": history,
        "form": form,
        "percents": PERCENTS,
        "may_work": "work" in access.rights(request.user, case) and case.state == Case.State.OPEN,
    }
    return render(request, "acoustics/token.html", context)


def export(request: Request, measurement_id: int, recording_id: int) -> HttpResponse:
    tokens = reviewing.open_tokens(request.user, measurement_id, recording_id)
    sentence = f"exported the tokens of recording {recording_id}"
    audit.record_read(request.user, "acoustics.export", sentence, case=tokens.measurement.case)
    rows = exports.token_rows(tokens.sample.recording.filename, tokens.current)
    return csv_download(f"tokens-{recording_id}.csv", exports.TOKEN_COLUMNS, rows)


_TOKENS = "acoustics/<int:measurement_id>/recordings/<int:recording_id>/tokens"
urlpatterns = [
    path(f"{_TOKENS}/<int:number>/", token_page, name="acoustics_token"),
    path(f"{_TOKENS}.csv", export, name="acoustics_tokens_export"),
]
