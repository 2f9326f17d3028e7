"""A job's live progress, and cancelling it."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from cases.jobs import ledger
from frontend.http import Request


def progress(request: Request, job_id: int) -> HttpResponse:
    job = ledger.get_job(request.user, job_id)
    if not job.unfinished:
        return HttpResponseClientRefresh()
    context = {"job": job, "lacks_worker": ledger.lacks_worker(job)}
    return render(request, "parts/job_progress.html", context)


@require_POST
def cancel(request: Request, job_id: int) -> HttpResponse:
    ledger.cancel(request.user, ledger.get_job(request.user, job_id))
    back = request.headers.get("Referer", "")
    return redirect(back if url_has_allowed_host_and_scheme(back, request.get_host()) else "home")


urlpatterns = [
    path("jobs/<int:job_id>/", progress, name="job"),
    path("jobs/<int:job_id>/cancel/", cancel, name="job_cancel"),
]
