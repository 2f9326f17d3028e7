"""The listener's pages, which need no account.

Nothing here may tell one voice from another: they are known only by their place in this
listener's order, and each is sent whole, with the same size and the same headers.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from cases.lineups import links, listening
from frontend.forms.base import refusals_on, submitted
from frontend.forms.lineups import AnswerForm

COOKIE = "listener"
View = Callable[..., HttpResponse]


def by_link(view: View) -> View:
    """Passes the browser's secret on, and gives one answer for every link that does not work."""

    @login_not_required
    @wraps(view)
    def guarded(request: HttpRequest, token: str, **arguments: Any) -> HttpResponse:
        try:
            return view(request, token, request.COOKIES.get(COOKIE, ""), **arguments)
        except listening.Closed:
            return render(request, "witness/closed.html", status=404)

    return guarded


@by_link
def page(request: HttpRequest, token: str, browser: str) -> HttpResponse:
    sitting = listening.find(token, browser)
    form = submitted(request, AnswerForm, sitting=sitting)
    if form.is_valid():
        with refusals_on(form):
            listening.answer(token, browser, **form.cleaned_data)
            return render(request, "witness/thanks.html")
    context = {
        "token": token,
        "instructions": sitting.instructions,
        "begun": bool(sitting.begun_at),
        "places": range(1, len(sitting.order) + 1),
        "heard": sitting.heard,
        "form": form,
    }
    return render(request, "witness/listen.html", context)


@by_link
@require_POST
def begin(request: HttpRequest, token: str, browser: str) -> HttpResponse:
    """A POST, so that a mail program that looks at the link does not use it up."""
    own_page = reverse("witness", args=[token])
    response = redirect(own_page)
    response.set_cookie(
        COOKIE,
        listening.begin(token, browser),
        max_age=links.LIFETIME,
        path=own_page,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


@by_link
def voice(request: HttpRequest, token: str, browser: str, place: int) -> HttpResponse:
    if request.method == "POST":
        listening.note_heard(token, browser, place)
        return HttpResponse(status=204)
    return HttpResponse(listening.voice(token, browser, place), "audio/wav")


urlpatterns = [
    path("listen/<slug:token>/", page, name="witness"),
    path("listen/<slug:token>/begin/", begin, name="witness_begin"),
    path("listen/<slug:token>/voices/<int:place>/", voice, name="witness_voice"),
]
