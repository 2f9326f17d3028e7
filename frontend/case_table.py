"""The rows of a table of cases, in a number of queries that does not grow with the lab."""

from collections import defaultdict

from django.core.paginator import Page
from django.db.models import QuerySet

from cases.compiled import compiled
from cases.models.case import Assignment, Case
from cases.models.report import ReportVersion
from cases.paging import Paginator
from frontend.http import Request, page_of

SIZE = 25


def page_of_cases(request: Request, cases: QuerySet[Case], count: int | None = None) -> Page:
    """`count` is the number of those cases, where the caller has a quicker way to it."""
    paginator = Paginator(cases, SIZE)
    if count is not None:
        paginator.count = count
    return _described(paginator.get_page(request.GET.get("page")))


def page_of_matches(request: Request, cases: QuerySet[Case]) -> Page:
    """For a search that reads every case, and so should not be run again just to count."""
    page: Page = page_of(request, list(cases.values_list("pk", flat=True)), SIZE)
    page.object_list = _cases(tuple(page))
    return _described(page)


def _described(page: Page) -> Page:
    ids, teams = tuple(case.pk for case in page), defaultdict(list)
    for case_id, name, username in _team_members(ids):
        teams[case_id].append(name or username)
    newest = dict(_report_states(ids))
    for case in page:
        case.team = ", ".join(teams[case.pk])
        case.report_state = case.pk in newest and ReportVersion.State(newest[case.pk]).label
    return page


@compiled
def _cases(ids: tuple[int, ...]) -> QuerySet[Case]:
    return Case.objects.filter(pk__in=ids)


@compiled
def _team_members(ids: tuple[int, ...]) -> QuerySet[Assignment, tuple[int, str, str]]:
    members = Assignment.objects.filter(case__pk__in=ids)
    return members.values_list("case", "user__name", "user__username")


@compiled
def _report_states(ids: tuple[int, ...]) -> QuerySet[ReportVersion, tuple[int, str]]:
    return ReportVersion.objects.filter(case__pk__in=ids).values_list("case", "state")
