"""What needs no login because it holds no case data: health, metrics and the API's reference."""

from django.contrib.auth.decorators import login_not_required
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from cases.jobs.ledger import queue_loads


@login_not_required
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    try:
        loads = queue_loads()
    except (OperationalError, InterfaceError):
        return JsonResponse({"database": False}, status=503)
    return JsonResponse({"database": True, "workers": all(load.workers for load in loads)})


@login_not_required
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    loads, lines = queue_loads(), []
    for field, name in (
        ("unfinished", "fvclab_jobs_unfinished"),
        ("workers", "fvclab_workers"),
        ("oldest_s", "fvclab_oldest_job_seconds"),
    ):
        lines.append(f"# TYPE {name} gauge\n")
        lines += [f'{name}{{queue="{load.queue}"}} {getattr(load, field)}\n' for load in loads]
    return HttpResponse("".join(lines), "text/plain; version=0.0.4")


@login_not_required
@require_safe
def api_docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api_docs.html")


urlpatterns = [
    path("health/", health, name="health"),
    path("metrics/", metrics, name="metrics"),
    path("api/v1/docs/", api_docs, name="api_docs"),
]
