"""The tamper-evident audit trail: appending to the hash chain, and checking it."""

import json
import secrets
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from analysis.cache import digest
from cases.compiled import compiled, first
from cases.models.audit import AuditDetail, AuditEvent
from cases.models.case import Case
from cases.models.user import User

GENESIS = "0" * 64
SITTING = timedelta(minutes=10)
_CHAIN_LOCK = 0x66766C61


def record(
    actor: User | None,
    action: str,
    sentence: str,
    *,
    case: Case | None = None,
    changes: Mapping[str, tuple[object, object]] | None = None,
    **facts: str | int | bool | None,
) -> AuditEvent:
    """Append an event in the caller's transaction. No actor means the system itself.

    `sentence` follows the actor's name ("uploaded recording 12"). It and `facts` are kept for
    good, so they hold numbers and hashes only; anything that a person typed goes in `changes`,
    as {name: (before, after)}.
    """
    values = json.loads(json.dumps(changes or {}, cls=DjangoJSONEncoder))
    salt = secrets.token_hex(16)
    with transaction.atomic():
        lock_chain()
        last_id, last_sha256 = head()
        event = AuditEvent(
            id=last_id + 1,
            at=timezone.now(),
            actor_id=actor.pk if actor else None,
            actor_name=str(actor) if actor else "System",
            case_id=case.pk if case else None,
            action=action,
            sentence=sentence,
            facts=facts,
            detail_sha256=content_sha256([salt, values]) if values else "",
            previous_sha256=last_sha256,
        )
        event.sha256 = event_sha256(event)
        event.save(force_insert=True)
        if values:
            AuditDetail.objects.create(event=event, salt=salt, changes=values)
    return event


def record_read(actor: User | None, action: str, sentence: str, *, case: Case | None) -> None:
    """Record a look at evidence once a sitting: a player asks for its audio many times."""
    who, where = actor.pk if actor else None, case.pk if case else None
    if not _same_since(timezone.now() - SITTING, who, where, action, sentence):
        record(actor, action, sentence, case=case)


@compiled
def _same_since(
    since: datetime, actor_id: int | None, case_id: int | None, action: str, sentence: str
) -> QuerySet[AuditEvent, Any]:
    recent = AuditEvent.objects.filter(at__gte=since, actor_id=actor_id, case_id=case_id)
    return recent.filter(action=action, sentence=sentence).order_by().values_list("id")[:1]


def content_sha256(value: object) -> str:
    """A JSON value's hash, the same after PostgreSQL has respelt its numbers (-0.0, 1e16)."""
    text = json.dumps(value)
    return digest(json.loads(text, parse_int=float, parse_float=lambda n: float(n) + 0.0))


def lock_chain() -> None:
    """Hold off other appends until this transaction ends. SQLite has one writer anyway."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_CHAIN_LOCK])


def head() -> tuple[int, str]:
    """The number and hash of the newest event."""
    return first(_newest()) or (0, GENESIS)


@compiled
def _newest() -> QuerySet[AuditEvent, tuple[int, str]]:
    return AuditEvent.objects.values_list("id", "sha256")[:1]


def hashed_fields(event: AuditEvent) -> dict[str, Any]:
    names = "id actor_id actor_name case_id action sentence facts detail_sha256 previous_sha256"
    at = event.at.astimezone(UTC).isoformat(timespec="microseconds")
    return {"at": at} | {name: getattr(event, name) for name in names.split()}


def event_sha256(event: AuditEvent) -> str:
    return digest(hashed_fields(event))


def event_damage(event: AuditEvent) -> str | None:
    """What is wrong with this event by itself, if anything."""
    if event_sha256(event) != event.sha256:
        return f"Audit event {event.id} has been altered."
    detail = getattr(event, "detail", None)
    if detail and content_sha256([detail.salt, detail.changes]) != event.detail_sha256:
        return f"The values of audit event {event.id} have been altered."
    return None


def chain_damage() -> Iterator[str]:
    """Every break in the whole chain, read in batches so that the lab can go on working."""
    events = AuditEvent.objects.select_related("detail").order_by("id")
    disposed = Case.objects.filter(state=Case.State.DISPOSED)
    last_id, last_sha256 = 0, GENESIS
    while batch := list(events.filter(id__gt=last_id)[:2000]):
        emptied = set(disposed.values_list("id", flat=True))
        for event in batch:
            if event.id != last_id + 1 or event.previous_sha256 != last_sha256:
                yield f"The audit chain is broken between events {last_id} and {event.id}."
            if damage := event_damage(event):
                yield damage
            if event.detail_sha256 and not hasattr(event, "detail"):  # noqa: SIM102
                if event.case_id not in emptied:
                    yield f"The values of audit event {event.id} have been removed."
            last_id, last_sha256 = event.id, event.sha256
