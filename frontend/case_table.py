"""The rows of a table of cases, in a number of queries that does not grow with the lab."""

from django.core.paginator import Page
from django.db.models import QuerySet, prefetch_related_objects

from cases.models.case import Case
from cases.models.report import ReportVersion
from cases.reports.register import newest_versions
from frontend.http import Request, page_of


def page_of_cases(request: Request, cases: QuerySet[Case]) -> Page:
    page = page_of(request, cases, 25)
    shown = list(page)
    prefetch_related_objects(shown, "assignments__user")
    states = dict(newest_versions(shown).values_list("case", "state"))
    for case in shown:
        case.report_state = case.pk in states and ReportVersion.State(states[case.pk]).label
    return page
