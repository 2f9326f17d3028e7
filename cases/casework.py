"""Opening a case, changing its details, stating its propositions and choosing its team."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from analysis.errors import Refusal
from cases import access, audit
from cases.compiled import compiled, first
from cases.models.case import Assignment, Case, Propositions
from cases.models.user import User


@transaction.atomic
def open_case(actor: User | None, *, reference: str, **details: Any) -> Case:
    case = Case.objects.create(reference=reference, created_by=actor, **details)
    if actor:
        client = actor.role == User.Role.CLIENT
        role = Assignment.Role.CLIENT if client else Assignment.Role.ANALYST
        case.assignments.create(user=actor, role=role)
    given = {"reference": reference, **details}
    changes = {name: (None, value) for name, value in given.items() if value}
    audit.record(actor, "case.open", "opened the case", case=case, changes=changes)
    return case


@transaction.atomic
def change_details(actor: User | None, case: Case, **details: Any) -> None:
    access.begin_change(actor, case)
    changes = {
        name: (getattr(case, name), value)
        for name, value in details.items()
        if value != getattr(case, name)
    }
    if "blind_order" in changes and case.blind_order:
        raise Refusal("Blind order cannot be switched off. Reveal early instead, giving a reason.")
    if changes:
        for name in changes:
            setattr(case, name, details[name])
        case.save(update_fields=list(changes))
        audit.record(actor, "case.change", "changed the details", case=case, changes=changes)


def current_propositions(case: Case) -> Propositions | None:
    return first(_newest_propositions(case.pk))


@compiled
def _newest_propositions(case_id: int) -> QuerySet[Propositions]:
    return Propositions.objects.filter(case=case_id).reverse()[:1]


@transaction.atomic
def state_propositions(
    actor: User | None, case: Case, *, same_speaker: str, different_speaker: str
) -> Propositions:
    access.begin_change(actor, case)
    if same_speaker.strip().casefold() == different_speaker.strip().casefold():
        raise Refusal("The two propositions are the same. They must exclude each other.")
    old = current_propositions(case)
    before = (old.same_speaker, old.different_speaker) if old else (None, None)
    if old and before == (same_speaker, different_speaker):
        return old
    new = case.propositions.create(
        version=old.version + 1 if old else 1,
        same_speaker=same_speaker,
        different_speaker=different_speaker,
        created_by=actor,
    )
    audit.record(
        actor,
        "case.propositions",
        f"stated version {new.version} of the propositions",
        case=case,
        changes={
            "first proposition": (before[0], same_speaker),
            "second proposition": (before[1], different_speaker),
        },
    )
    return new


@transaction.atomic
def assign(actor: User | None, case: Case, user: User, role: str | None) -> None:
    """Give a user a role on the case, or with None take them off it."""
    access.begin_change(actor, case, "see")
    access.require_manager(actor)
    if role and (role == Assignment.Role.CLIENT) != (user.role == User.Role.CLIENT):
        raise Refusal("Upload clients, and only they, take the role “Upload client”.")
    before = case.assignments.filter(user=user).values_list("role", flat=True).first()
    if role:
        case.assignments.update_or_create(user=user, defaults={"role": role})
    else:
        case.assignments.filter(user=user).delete()
    sentence = f"assigned {user} as {role}" if role else f"took {user} off the case"
    changes = {"role": (before, role)}
    audit.record(actor, "case.assign", sentence, case=case, changes=changes, user=user.pk)
