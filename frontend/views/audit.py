"""The audit trail of a case or of the whole lab, and the chain's status."""

from collections.abc import Iterator

from django.db.models import QuerySet
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from analysis.tables import csv_text
from cases import access, audit, integrity, trail
from cases.compiled import compiled, first
from cases.models.audit import AuditEvent
from cases.models.case import Case
from cases.models.job import Job
from cases.models.oversight import Verification
from frontend.forms.managers import TrailFilter
from frontend.http import Request

PAGE = 50


def _filtered(
    request: Request, case_id: int | None
) -> tuple[Case | None, TrailFilter, QuerySet[AuditEvent]]:
    case = None if case_id is None else access.get_case(request.user, case_id)
    access.require_manager(request.user)
    form = TrailFilter(request.GET)
    if not form.is_valid():
        return case, form, AuditEvent.objects.none()
    return case, form, trail.events(request.user, case=case, **form.cleaned_data)


def trail_page(request: Request, case_id: int | None = None) -> HttpResponse:
    case, form, found = _filtered(request, case_id)
    # By number, not by page: counting or skipping a million rows is slow.
    if (before := request.GET.get("before", "")[:18]).isdecimal():
        found = found.filter(pk__lt=int(before))
    entries = trail.Reader(request.user).entries(found, PAGE + 1)
    context = {
        "case": case,
        "frame": "case_base.html" if case else "base.html",
        "form": form,
        "entries": entries[:PAGE],
        "older": entries[PAGE - 1].event.pk if len(entries) > PAGE else None,
        "intact": all(entry.intact for entry in entries[:PAGE]),
        "head": audit.head(),
        "verification": first(_last_verification()),
        "verifying": first(_verifying()),
    }
    return render(request, "managers/audit.html", context)


@compiled
def _last_verification() -> QuerySet[Verification]:
    return Verification.objects.reverse()[:1]


@compiled
def _verifying() -> QuerySet[Job]:
    return Job.objects.filter(kind="verify", state__in=Job.UNFINISHED)


def export(request: Request, case_id: int | None = None) -> StreamingHttpResponse:
    case, _, found = _filtered(request, case_id)
    audit.record(request.user, "audit.export", "exported the audit trail", case=case)

    def lines() -> Iterator[str]:
        header = csv_text(trail.COLUMNS, [])
        yield f"\ufeff{header}"
        for rows in trail.Reader(request.user).table_batches(found):
            yield csv_text(trail.COLUMNS, rows).removeprefix(header)

    headers = {"Content-Disposition": 'attachment; filename="audit.csv"'}
    return StreamingHttpResponse(lines(), "text/csv", headers=headers)


@require_POST
def verify(request: Request) -> HttpResponse:
    integrity.ask_for_check(request.user)
    return redirect("audit")


urlpatterns = [
    path("audit/", trail_page, name="audit"),
    path("audit/events.csv", export, name="audit_export"),
    path("audit/verify/", verify, name="audit_verify"),
    path("cases/<int:case_id>/audit/", trail_page, name="audit_case"),
    path("cases/<int:case_id>/audit/events.csv", export, name="audit_case_export"),
]
