"""Who may do what. Every look-up of a case, or of anything in one, goes through here.

An actor of None is the system itself: a worker, or a command run on the server.
"""

from typing import Literal, TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import Count, Model, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from analysis.errors import Refusal
from cases import audit
from cases.compiled import compiled, first
from cases.models.case import Assignment, Case
from cases.models.user import User

Row = TypeVar("Row", bound=Model)

# see: that the case exists, and its exhibit list. upload: add recordings. read: the evidence.
# review: comment, rate and approve. work: change anything else.
Right = Literal["see", "upload", "read", "review", "work"]
_RIGHTS: dict[str, set[Right]] = {
    Assignment.Role.ANALYST: {"see", "upload", "read", "review", "work"},
    Assignment.Role.REVIEWER: {"see", "read", "review"},
    Assignment.Role.CLIENT: {"see", "upload"},
}


def visible_cases(user: User) -> QuerySet[Case]:
    return Case.objects.all() if user.is_manager else Case.objects.filter(assignments__user=user)


def count_visible_cases(user: User) -> int:
    """Without the join, which is most of the cost."""
    return Case.objects.count() if user.is_manager else sum(_count_assigned(user.pk))


@compiled
def _count_assigned(user_id: int) -> QuerySet[Assignment, int]:
    own = Assignment.objects.filter(user=user_id).order_by().values("user")
    return own.annotate(cases=Count("*")).values_list("cases", flat=True)


def rights(actor: User | None, case: Case) -> set[Right]:
    if actor is None or actor.is_manager:
        return _RIGHTS[Assignment.Role.ANALYST]
    role = first(_role(actor.pk, case.pk))
    return _RIGHTS[role] if role else set()


@compiled
def _role(user_id: int, case_id: int) -> QuerySet[Assignment, str]:
    return Assignment.objects.filter(user=user_id, case=case_id).values_list("role", flat=True)


@compiled
def _case(case_id: int) -> QuerySet[Case]:
    return Case.objects.filter(pk=case_id)


def require(actor: User | None, case: Case, right: Right) -> None:
    """404 for anyone not on the case. The rights that change it need it to be open.

    Whatever the page or endpoint, reading a case's evidence leaves an event.
    """
    held = rights(actor, case)
    if not held:
        raise Http404
    if right not in held:
        raise PermissionDenied("Your role on this case does not allow that. Ask a manager.")
    if right not in ("see", "read") and case.state != Case.State.OPEN:
        raise Refusal(f"This case is {case.state}, so it cannot be changed. Ask a manager.")
    if actor and right == "read":
        audit.record_read(actor, "case.read", "looked at the case", case=case)


def get_case(user: User, case_id: int, right: Right = "read") -> Case:
    case = first(_case(case_id))
    if case is None:
        raise Http404
    return _opened(user, case, right)


def get_in_case(
    user: User,
    rows: type[Row] | QuerySet[Row],
    pk: int,
    right: Right = "read",
    *,
    via: str = "case",
) -> tuple[Case, Row]:
    """A row and the case that it belongs to; `via` is the path there, as "recording__case"."""
    row = get_object_or_404(rows, pk=pk)
    case: object = row
    for name in via.split("__"):
        case = getattr(case, name)
    if not isinstance(case, Case):
        raise Http404
    return _opened(user, case, right), row


def _opened(user: User, case: Case, right: Right) -> Case:
    require(user, case, right)
    if right in ("review", "work"):
        require(user, case, "read")
    return case


def require_staff(actor: User | None) -> None:
    if actor and actor.role == User.Role.CLIENT:
        raise PermissionDenied("An upload client cannot do that.")


def require_manager(actor: User | None) -> None:
    if actor and not actor.is_manager:
        raise PermissionDenied("Only a manager can do that.")


def lock(case: Case) -> None:
    """Take turns with other changes to this case until the transaction ends, and reload it."""
    case.refresh_from_db(from_queryset=Case.objects.select_for_update(no_key=True))


def begin_change(actor: User | None, case: Case, right: Right = "work") -> None:
    """The first line of a transaction that changes a case."""
    lock(case)
    require(actor, case, right)
