import time
from collections.abc import Callable

from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.middleware import get_user
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.cache import add_never_cache_headers
from django_htmx.http import HttpResponseClientRefresh

from analysis.errors import Refusal
from cases import second_factor
from cases.blinding import Blinded
from cases.models.job import Job


class PageMiddleware:
    """Keeps case material out of caches, and turns a refusal that no form caught into a page."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        began, shown_jobs = timezone.now(), list[Job]()
        request.shown_jobs = shown_jobs  # type: ignore[attr-defined]
        response = self.get_response(request)
        # A job that ended while its page was drawn would leave neither progress nor result on it.
        if request.method == "GET" and any(
            (job.finished_at or began) > began for job in shown_jobs
        ):
            response = self.get_response(request)
        if not response.has_header("Cache-Control"):
            add_never_cache_headers(response)
        return response

    def process_view(self, request: HttpRequest, *_: object) -> HttpResponse | None:
        # Otherwise the login page would be swapped into a corner of the old one.
        if request.headers.get("HX-Request") and not request.user.is_authenticated:
            return HttpResponseClientRefresh()
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        wants_page = request.headers.get("Accept", "").startswith("text/html")
        if isinstance(error, Blinded) and wants_page:
            context = {"case": error.case, "blinded": error}
            return render(request, "listening/blinded.html", context, status=403)
        if not isinstance(error, Refusal):
            return None
        if not wants_page:
            return HttpResponse(str(error), "text/plain; charset=utf-8", status=400)
        return render(request, "400.html", {"exception": error}, status=400)


class LoginRulesMiddleware:
    """Ends idle logins, and holds a login at the second factor until that is given."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_view(self, request: HttpRequest, *_: object) -> HttpResponse | None:
        user, route = request.user, request.resolver_match and request.resolver_match.url_name
        if not user.is_authenticated:
            return None
        # The account itself: behind two lazy wrappers, each of a page's many uses is slow.
        request.user = get_user(request)
        policy, now_s = second_factor.login_policy(), time.time()
        idle_s = now_s - request.session.setdefault("active_s", now_s)
        if idle_s > 60 * policy.idle_minutes:
            logout(request)
            messages.info(request, f"You were logged out after {policy.idle_minutes} idle minutes.")
            return None
        # A progress bar's polling is not a person at the desk; one write a minute is enough.
        if idle_s > 60 and route != "job":
            request.session["active_s"] = now_s
        if route in ("second_factor", "logout") or user.is_verified():  # type: ignore[attr-defined]
            return None
        needed = policy.require_second_factor or second_factor.is_enrolled(user)
        return redirect("second_factor") if needed else None
