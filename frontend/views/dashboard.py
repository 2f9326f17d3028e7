"""A manager's view of the lab: cases by state, person and due date, the queue and the workers."""

from datetime import date
from typing import Any

from django.db.models import Count, F, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils import timezone

from cases import access
from cases.compiled import compiled
from cases.jobs.ledger import queue_loads
from cases.models.case import Assignment, Case
from cases.models.job import Job
from cases.models.report import ReportVersion
from cases.reports.register import newest_versions
from frontend.case_table import page_of_cases
from frontend.forms.managers import CaseFilter
from frontend.http import Request

SHOWN_JOBS = 15


def dashboard(request: Request) -> HttpResponse:
    access.require_manager(request.user)
    form = CaseFilter(request.GET)
    form.is_valid()
    state = form.cleaned_data.get("state") or Case.State.OPEN
    if state in Case.State.values:
        cases = Case.objects.filter(state=state)
    else:
        cases = Case.objects.filter(pk__in=_under_review().filter(state=state).values("case"))
    if person := form.cleaned_data.get("person"):
        cases = cases.filter(assignments__user=person)
    if due_by := form.cleaned_data.get("due_by"):
        cases = cases.filter(due_on__lte=due_by)
    soonest_first = cases.order_by(F("due_on").asc(nulls_last=True), "-id")
    in_state = dict(_reports_by_state())
    context = {
        "form": form,
        "page": page_of_cases(request, soonest_first),
        "counts": _counts(),
        "stages": [(stage.label, in_state.get(stage, 0)) for stage in ReportVersion.State],
        "loads": _analysts_loads(),
        "queues": queue_loads(),
        "jobs": _unfinished_jobs(),
        "failed": _failed_jobs(),
    }
    return render(request, "managers/dashboard.html", context)


def _under_review() -> QuerySet[ReportVersion]:
    return newest_versions().filter(case__state=Case.State.OPEN)


@compiled
def _reports_by_state() -> QuerySet[ReportVersion, Any]:
    return _under_review().order_by().values_list("state").annotate(Count("id"))


def _counts() -> dict[str, int]:
    counts = dict.fromkeys([*Case.State.values, "overdue", "held"], 0)
    for state, cases, late, held in _cases_by_state(timezone.localdate()):
        counts[state] = cases
        counts["held"] += held
        counts["overdue"] += late if state == Case.State.OPEN else 0
    return counts


@compiled
def _cases_by_state(today: date) -> QuerySet[Case, Any]:
    return (
        Case.objects.order_by()
        .values_list("state")
        .annotate(
            cases=Count("*"),
            late=Count("id", filter=Q(due_on__lt=today)),
            held=Count("id", filter=Q(legal_hold=True)),
        )
    )


@compiled
def _analysts_loads() -> QuerySet[Assignment, Any]:
    working = Assignment.objects.filter(role="analyst", case__state=Case.State.OPEN)
    by_person = working.values("user", "user__name", "user__username")
    return by_person.annotate(cases=Count("id")).order_by("-cases")


@compiled
def _unfinished_jobs() -> QuerySet[Job]:
    unfinished = Job.objects.filter(state__in=Job.UNFINISHED)
    return unfinished.select_related("case").order_by("id")[:SHOWN_JOBS]


@compiled
def _failed_jobs() -> QuerySet[Job]:
    return Job.objects.filter(state=Job.State.FAILED).select_related("case")[:5]


urlpatterns = [path("dashboard/", dashboard, name="dashboard")]
