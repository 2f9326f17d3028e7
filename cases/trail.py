"""Reading the audit trail."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from cases import access, audit
from cases.models.audit import AuditEvent
from cases.models.case import Case
from cases.models.user import User

COLUMNS = (
    *("id", "at", "actor_id", "actor_name", "case_id", "action", "sentence", "facts"),
    *("detail_sha256", "previous_sha256", "sha256", "changes"),
)


@dataclass(frozen=True)
class Entry:
    """`intact` says that the event matches its hash and follows on from the one before it."""

    event: AuditEvent
    case: Case | None
    changes: list[tuple[str, str, str]]
    intact: bool


def events(
    reader: User,
    *,
    case: Case | None = None,
    actor: User | None = None,
    action: str = "",
    since: date | None = None,
    until: date | None = None,
) -> QuerySet[AuditEvent]:
    """Newest first; the dates are inclusive."""
    access.require_manager(reader)
    wanted = {
        "case_id": case and case.pk,
        "actor_id": actor and actor.pk,
        "action": action,
        "at__gte": since and _midnight(since),
        "at__lt": until and until < date.max and _midnight(until + timedelta(days=1)),
    }
    return AuditEvent.objects.filter(**{k: v for k, v in wanted.items() if v})


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time.min, timezone.get_current_timezone())


def actions() -> list[str]:
    """Each action on record, by hopping along the index instead of reading every event."""
    names = AuditEvent.objects.order_by("action").values_list("action", flat=True)
    found = [""]
    while following := names.filter(action__gt=found[-1]).first():
        found.append(following)
    return found[1:]


def entries(found: QuerySet[AuditEvent], count: int) -> list[Entry]:
    shown = list(found.prefetch_related("detail")[:count])
    cases = Case.objects.in_bulk({event.case_id for event in shown})
    before = AuditEvent.objects.filter(pk__in=[event.pk - 1 for event in shown])
    hashes = {0: audit.GENESIS, **dict(before.values_list("pk", "sha256"))}
    return [
        Entry(
            event,
            cases.get(event.case_id),
            [(name.replace("_", " "), *map(_words, pair)) for name, pair in changes(event).items()],  # type: ignore[misc]
            hashes.get(event.pk - 1) == event.previous_sha256 and not audit.event_damage(event),
        )
        for event in shown
    ]


def changes(event: AuditEvent) -> dict[str, list[object]]:
    return event.detail.changes if hasattr(event, "detail") else {}


def _words(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value in (None, [], {}):
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def table_batches(found: QuerySet[AuditEvent]) -> Iterator[list[list[object]]]:
    """Rows under `COLUMNS`, oldest first, with all that is needed to check each hash."""
    last_id = 0
    while batch := list(
        found.select_related("detail").filter(pk__gt=last_id).order_by("pk")[:2000]
    ):
        rows = [audit.hashed_fields(e) | {"sha256": e.sha256, "changes": changes(e)} for e in batch]
        yield [
            [_words(row[c]) if isinstance(row[c], dict) else row[c] for c in COLUMNS]
            for row in rows
        ]
        last_id = batch[-1].pk
