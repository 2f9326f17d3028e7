"""Saying which channel and which stretches of a recording are the speaker's."""

from collections.abc import Iterable, Mapping

from django.db import transaction
from django.db.models import QuerySet

from analysis.errors import Refusal
from analysis.spans import Span, merge
from cases import access, audit, blinding
from cases.compiled import compiled
from cases.models.case import Case
from cases.models.recording import Recording, Sample
from cases.models.user import User
from cases.recordings import case_of

FACTS = ("sex", "language", "style", "effort", "recorded_on", "recorded_at")
# Times typed from a display are rounded, so an end may pass the recording's by this much.
END_SLACK_S = 0.1


def current_sample(recording: Recording) -> Sample | None:
    return recording.samples.last()


def current_samples(case: Case, role: str | None = None) -> list[Sample]:
    """The newest revision for each recording in use, in order of upload."""
    return list({s.recording_id: s for s in _revisions(case.pk, role or None)}.values())


def in_use() -> QuerySet[Sample]:
    return Sample.objects.filter(recording__withdrawn="")


@compiled
def _revisions(case_id: int, role: str | None) -> QuerySet[Sample]:
    rows = in_use().filter(recording__case=case_id).select_related("recording")
    return rows if role is None else rows.filter(recording__role=role)


@transaction.atomic
def mark_sample(
    actor: User | None,
    recording: Recording,
    *,
    channel: int,
    spans: Iterable[Span] = (),
    speaker: str | None = None,
    facts: Mapping[str, object] | None = None,
) -> Sample:
    """A new revision, unless nothing differs. No spans mean the whole recording.

    `channel` counts from 0. A speaker or facts of None stay as they were.
    """
    access.begin_change(actor, case_of(recording))
    blinding.require_recording(actor, recording)
    if not recording.triage:
        raise Refusal(f"{recording} has not been read as audio. See its triage sheet.")
    if not 0 <= channel < len(recording.triage):
        raise Refusal(f"{recording} has no channel {channel + 1}: it has {len(recording.triage)}.")
    sheet, old = recording.triage[channel], current_sample(recording)
    if facts is not None:
        facts = {name: str(facts[name]) for name in FACTS if facts.get(name)}
    fields = {
        "channel": channel,
        "offsets": _offsets(list(spans), sheet["duration_s"], sheet["sample_rate_hz"]),
        "speaker": speaker if speaker is not None else old.speaker if old else "",
        "facts": facts if facts is not None else old.facts if old else {},
    }
    changes = {
        k: (getattr(old, k, None), v) for k, v in fields.items() if v != getattr(old, k, None)
    }
    if old and not changes:
        return old
    sample = recording.samples.create(
        revision=old.revision + 1 if old else 1,
        rate_hz=sheet["sample_rate_hz"],
        created_by=actor,
        **fields,
    )
    if "channel" in changes:
        changes["channel"] = (old and old.channel + 1, channel + 1)
    sentence = f"marked revision {sample.revision} of the speaker in recording {recording.pk}"
    audit.record(actor, "sample.mark", sentence, case=recording.case, changes=changes)
    return sample


def _offsets(spans: list[Span], duration_s: float, rate_hz: int) -> list[list[int]]:
    for start_s, end_s in spans:
        if not 0 <= start_s < end_s:
            raise Refusal(f"The stretch {start_s:g}-{end_s:g} s must end after it starts.")
        if start_s >= duration_s or end_s > duration_s + END_SLACK_S:
            raise Refusal(
                f"The stretch {start_s:g}-{end_s:g} s runs past the end, at {duration_s:.2f} s."
            )
    return [[round(a * rate_hz), round(min(b, duration_s) * rate_hz)] for a, b in merge(spans)]
