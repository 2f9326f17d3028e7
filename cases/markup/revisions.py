"""Saving a recording's mark-up, and going back to an earlier revision."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from analysis.cache import digest
from analysis.errors import Refusal
from analysis.labels.tiers import Tier
from cases import access, audit, blinding
from cases.markup import document
from cases.markup.document import StoredTier
from cases.models.markup import Markup
from cases.models.recording import Recording
from cases.models.user import User
from cases.recordings import case_of

EDITED = "Edited"
SAME_REVISION = timedelta(minutes=3)
SMALL_EDIT = 20  # labels; the audit event of an edit this small lists them all


class Conflict(Refusal):
    """The mark-up has been saved from somewhere else since this copy was loaded."""


def current(recording: Recording) -> Markup | None:
    return recording.markups.last()


def stored_tiers(recording: Recording) -> list[StoredTier]:
    markup = current(recording)
    return markup.tiers if markup else []


def tiers_of(recording: Recording, kind: str | None = None) -> list[Tier]:
    return [document.as_tier(t) for t in stored_tiers(recording) if kind in (None, t["kind"])]


def duration_s(recording: Recording) -> float:
    if not recording.triage:
        raise Refusal(f"{recording} has not been read as audio. See its triage sheet.")
    return recording.triage[0]["duration_s"]


def begin_edit(actor: User | None, recording: Recording, version: int) -> Markup | None:
    """The current revision, provided that `version` is the one that the editor last saw."""
    access.begin_change(actor, case_of(recording))
    blinding.require_recording(actor, recording)
    head = current(recording)
    if head and head.version != version:
        who = "You" if head.created_by == actor else head.created_by or "The system"
        raise Conflict(f"{who} saved this mark-up from another window since it was opened here.")
    return head


@transaction.atomic
def save(
    actor: User | None,
    recording: Recording,
    tiers: Any,
    *,
    version: int,
    summary: str = EDITED,
) -> Markup:
    """`version` is 0 where there was no mark-up. A `summary` makes a revision of its own."""
    head = begin_edit(actor, recording, version)
    old, new = head.tiers if head else [], document.checked(tiers, duration_s(recording))
    removed, added = document.difference(old, new), document.difference(new, old)
    small = max(len(removed), len(added)) <= SMALL_EDIT
    if (
        head
        and small
        and summary == EDITED
        and not head.sealed
        and head.created_by == actor
        and timezone.now() - head.created_at < SAME_REVISION
    ):
        markup = head
    else:
        revision = head.revision + 1 if head else 1
        markup = Markup(recording=recording, revision=revision, created_by=actor, summary=summary)
        markup.sealed = summary != EDITED
    markup.tiers, markup.version = new, head.version + 1 if head else 1
    markup.save()
    changes: dict[str, tuple[object, object]] = {"labels": (removed, added)} if small else {}
    before, after = ([f"{t['name']} ({t['kind']})" for t in side] for side in (old, new))
    if before != after:
        changes["tiers"] = (before, after)
    audit.record(
        actor,
        "markup.save",
        f"saved revision {markup.revision} of the mark-up of recording {recording.pk}",
        case=recording.case,
        changes=changes,
        removed=len(removed),
        added=len(added),
        sha256=digest(new),
    )
    return markup


def restore(actor: User | None, recording: Recording, revision: int, *, version: int) -> Markup:
    """An earlier revision again, as the newest: the ones between stay on record."""
    earlier = recording.markups.filter(revision=revision).first()
    if earlier is None:
        raise Refusal(f"There is no revision {revision}. Choose one from the list.")
    summary = f"Went back to revision {revision}"
    return save(actor, recording, earlier.tiers, version=version, summary=summary)
