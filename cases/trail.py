"""Reading the audit trail."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone

from cases import access, audit, blinding
from cases.compiled import compiled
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
        "id__gte": since and _first_id_from(since),
        "id__lt": until and until < date.max and _first_id_from(until + timedelta(days=1)),
    }
    return AuditEvent.objects.filter(**{k: v for k, v in wanted.items() if v})


def _first_id_from(day: date) -> int:
    """Events are appended in order of time, so a date is a number, and a page needs no scan."""
    midnight = datetime.combine(day, time.min, timezone.get_current_timezone())
    later = AuditEvent.objects.filter(at__gte=midnight).order_by("at")
    return later.values_list("id", flat=True).first() or audit.head()[0] + 1


def actions() -> list[str]:
    """Each action on record, by hopping along the index instead of reading every event."""
    table = AuditEvent._meta.db_table
    with connection.cursor() as cursor:
        cursor.execute(
            f"WITH RECURSIVE hops(name) AS (SELECT MIN(action) FROM {table} UNION ALL"
            f" SELECT (SELECT MIN(action) FROM {table} WHERE action > name)"
            " FROM hops WHERE name IS NOT NULL) SELECT name FROM hops WHERE name IS NOT NULL"
        )
        return [name for (name,) in cursor.fetchall()]


@compiled
def _blind_cases() -> QuerySet[Case, int]:
    return Case.objects.filter(blind_order=True).order_by().values_list("pk", flat=True)


@compiled
def _cases(ids: tuple[int, ...]) -> QuerySet[Case]:
    return Case.objects.filter(pk__in=ids).only("reference")


@compiled
def _hashes(ids: tuple[int, ...]) -> QuerySet[AuditEvent, tuple[int, str]]:
    return AuditEvent.objects.filter(pk__in=ids).values_list("pk", "sha256")


class Reader:
    """One manager's view. Values are left out where a case's blind order closes them."""

    def __init__(self, user: User) -> None:
        self._user = user
        self._hidden: dict[int | None, bool] = {}
        self._blind = set(_blind_cases())

    def changes(self, event: AuditEvent) -> dict[str, list[object]]:
        if event.case_id in self._blind and event.case_id not in self._hidden:
            case = Case.objects.get(pk=event.case_id)
            self._hidden[event.case_id] = blinding.hides_values(self._user, case)
        shown = hasattr(event, "detail") and not self._hidden.get(event.case_id)
        return event.detail.changes if shown else {}

    def entries(self, found: QuerySet[AuditEvent], count: int) -> list[Entry]:
        shown = list(found.select_related("detail")[:count])
        ids = tuple({event.case_id for event in shown if event.case_id})
        cases: dict[int | None, Case] = {case.pk: case for case in _cases(ids)}
        hashes = {event.pk: event.sha256 for event in shown}
        hashes |= _hashes(tuple(event.pk - 1 for event in shown if event.pk - 1 not in hashes))
        hashes[0] = audit.GENESIS
        return [
            Entry(
                event,
                cases.get(event.case_id),
                [
                    (name.replace("_", " "), _words(old), _words(new))
                    for name, (old, new) in self.changes(event).items()
                ],
                hashes.get(event.pk - 1) == event.previous_sha256 and not audit.event_damage(event),
            )
            for event in shown
        ]

    def table_batches(self, found: QuerySet[AuditEvent]) -> Iterator[list[list[object]]]:
        """Rows under `COLUMNS`, oldest first, with all that is needed to check each hash."""
        oldest_first, last_id = found.select_related("detail").order_by("pk"), 0
        while batch := list(oldest_first.filter(pk__gt=last_id)[:2000]):
            yield [self._row(event) for event in batch]
            last_id = batch[-1].pk

    def _row(self, event: AuditEvent) -> list[object]:
        cells = audit.hashed_fields(event) | {"sha256": event.sha256}
        cells |= {"facts": json.dumps(event.facts)}
        cells |= {"changes": json.dumps(self.changes(event), ensure_ascii=False)}
        return [cells[column] for column in COLUMNS]


def _words(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        return "; ".join(f"{name}: {_words(part)}" for name, part in value.items())
    if isinstance(value, list):
        nested = any(isinstance(part, list | dict) for part in value)
        return ("; " if nested else ", ").join(map(_words, value))
    return "" if value is None else str(value)
