"""A manager's view of the lab: cases by state, person and due date, the queue and the workers."""

from django.db.models import Count, F, Q
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils import timezone

from cases import access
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
    under_review = newest_versions().filter(case__state=Case.State.OPEN)
    if state in Case.State.values:
        cases = Case.objects.filter(state=state)
    else:
        cases = Case.objects.filter(pk__in=under_review.filter(state=state).values("case"))
    in_state = dict(under_review.order_by().values_list("state").annotate(Count("id")))
    if person := form.cleaned_data.get("person"):
        cases = cases.filter(assignments__user=person)
    if due_by := form.cleaned_data.get("due_by"):
        cases = cases.filter(due_on__lte=due_by)
    soonest_first = cases.order_by(F("due_on").asc(nulls_last=True), "-id")
    unfinished = Job.objects.filter(state__in=Job.UNFINISHED)
    context = {
        "form": form,
        "page": page_of_cases(request, soonest_first),
        "counts": Case.objects.aggregate(
            overdue=Count("id", filter=Q(state=Case.State.OPEN, due_on__lt=timezone.localdate())),
            held=Count("id", filter=Q(legal_hold=True)),
            **{state: Count("id", filter=Q(state=state)) for state in Case.State.values},
        ),
        "stages": [(stage.label, in_state.get(stage, 0)) for stage in ReportVersion.State],
        "loads": Assignment.objects.filter(role="analyst", case__state=Case.State.OPEN)
        .values("user", "user__name", "user__username")
        .annotate(cases=Count("id"))
        .order_by("-cases"),
        "queues": queue_loads(),
        "jobs": unfinished.select_related("case").order_by("id")[:SHOWN_JOBS],
        "failed": Job.objects.filter(state=Job.State.FAILED).select_related("case")[:5],
    }
    return render(request, "managers/dashboard.html", context)


urlpatterns = [path("dashboard/", dashboard, name="dashboard")]
