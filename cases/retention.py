"""The end of a case: closing, legal hold and disposal."""

from django.db import transaction

from analysis.errors import Refusal
from cases import access, audit, storage
from cases.jobs.ledger import enqueue
from cases.models.audit import AuditDetail
from cases.models.case import Case
from cases.models.job import Job
from cases.models.user import User


def _begin(actor: User | None, case: Case) -> None:
    access.begin_change(actor, case, "see")
    access.require_manager(actor)
    if case.state == Case.State.DISPOSED:
        raise Refusal("This case has been disposed of.")


@transaction.atomic
def set_closed(actor: User | None, case: Case, closed: bool, *, reason: str) -> None:
    """A closed case can be read and exported, but not changed."""
    _begin(actor, case)
    if closed and case.jobs.filter(state__in=Job.UNFINISHED).exists():
        raise Refusal("A job is still running on this case. Wait for it, or cancel it.")
    before, case.state = case.state, Case.State.CLOSED if closed else Case.State.OPEN
    case.save(update_fields=["state"])
    changes = {"state": (before, case.state), "reason": (None, reason)}
    sentence = f"{'closed' if closed else 'reopened'} the case"
    audit.record(actor, "case.state", sentence, case=case, changes=changes)


@transaction.atomic
def set_legal_hold(actor: User | None, case: Case, held: bool, *, reason: str) -> None:
    _begin(actor, case)
    changes = {"legal hold": (case.legal_hold, held), "reason": (None, reason)}
    case.legal_hold = held
    case.save(update_fields=["legal_hold"])
    sentence = f"{'placed' if held else 'lifted'} a legal hold"
    audit.record(actor, "case.hold", sentence, case=case, changes=changes)


@transaction.atomic
def dispose(actor: User | None, case: Case, *, reason: str) -> None:
    """Remove all that the case holds. Its reference and its audit events stay."""
    _begin(actor, case)
    if case.legal_hold:
        raise Refusal("This case is under legal hold. Lift the hold first.")
    if case.state != Case.State.CLOSED:
        raise Refusal("Close the case before disposing of it.")
    before = storage.referenced()
    # Deleting the row takes every table that hangs on it, whichever are added later.
    Case.objects.filter(pk=case.pk).delete()
    kept = {name: getattr(case, name) for name in ("pk", "reference", "kind", "synthetic")}
    Case.objects.create(state=Case.State.DISPOSED, **kept)
    Case.objects.filter(pk=case.pk).update(created_at=case.created_at)
    AuditDetail.objects.filter(event__case_id=case.pk).delete()
    files = sorted(before - storage.referenced())
    enqueue("erase", "Erase a disposed case's files", actor=actor, queue="short", files=files)
    sentence = f"disposed of the case and {len(files)} stored files"
    audit.record(actor, "case.dispose", sentence, case=case, changes={"reason": (None, reason)})
