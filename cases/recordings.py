"""Taking in a case's recordings, withdrawing them, and opening them to be heard."""

from pathlib import PureWindowsPath
from typing import IO

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from analysis.errors import Refusal
from cases import access, audit, blinding, storage
from cases.jobs.ledger import enqueue
from cases.models.case import Case
from cases.models.job import Job
from cases.models.recording import Recording
from cases.models.user import User

CASE_ROLES = (Recording.Role.QUESTIONED, Recording.Role.KNOWN)


def add_recording(
    actor: User | None,
    case: Case,
    file: IO[bytes],
    *,
    filename: str,
    role: str,
    supplied_by: str = "",
    sha256: str = "",
) -> tuple[Recording, bool]:
    """The recording, and whether it is new: the same bytes in the same role are kept once.

    The bytes are kept whatever they are. Triage says afterwards if they are not audio.
    """
    access.require(actor, case, "upload")
    if role not in CASE_ROLES:
        raise Refusal("The role must be “questioned” or “known”.")
    stored = storage.store(file, expected_sha256=sha256)
    with transaction.atomic():
        access.begin_change(actor, case, "upload")
        recording, new = case.recordings.get_or_create(
            role=role,
            sha256=stored.sha256,
            defaults={
                "filename": PureWindowsPath(filename).name[-255:],
                "size_bytes": stored.size_bytes,
                "supplied_by": supplied_by,
                "uploaded_by": actor,
            },
        )
        if new:
            _queue_triage(actor, recording)
        audit.record(
            actor,
            "recording.upload",
            f"uploaded {role} recording {recording.pk}{'' if new else ' again'}",
            case=case,
            changes={"file": (None, filename), "supplied by": (None, supplied_by)},
            recording=recording.pk,
            sha256=stored.sha256,
        )
    return recording, new


def _queue_triage(actor: User | None, recording: Recording) -> None:
    recording.triage_job = enqueue(
        "triage",
        "Examine a recording",
        actor=actor,
        queue=Job.Queue.SHORT,
        case=recording.case,
        recording=recording.pk,
    )
    recording.save(update_fields=["triage_job"])


def case_of(recording: Recording) -> Case:
    if recording.case is None:
        raise Refusal("That recording belongs to a corpus, not to a case.")
    return recording.case


@transaction.atomic
def examine_again(actor: User | None, recording: Recording) -> None:
    """After a triage that was cancelled or failed."""
    access.begin_change(actor, case_of(recording))
    if recording.triage or (recording.triage_job and recording.triage_job.unfinished):
        raise Refusal("This recording has been examined, or is being examined now.")
    _queue_triage(actor, recording)
    sentence = f"asked for recording {recording.pk} to be examined again"
    audit.record(actor, "recording.examine", sentence, case=recording.case)


@transaction.atomic
def withdraw(actor: User | None, recording: Recording, *, reason: str) -> None:
    """Stop using a recording, or with no reason use it again. It stays on record either way."""
    access.begin_change(actor, case_of(recording))
    changes = {"reason": (recording.withdrawn, reason)}
    recording.withdrawn = reason
    recording.save(update_fields=["withdrawn"])
    sentence = f"{'withdrew' if reason else 'reinstated'} recording {recording.pk}"
    audit.record(actor, "recording.withdraw", sentence, case=recording.case, changes=changes)


def exhibits(case: Case) -> QuerySet[Recording]:
    """The recordings in use."""
    return case.recordings.filter(withdrawn="")


def open_recording(user: User, recording_id: int, right: access.Right = "read") -> Recording:
    """A case's or a corpus's recording, if this user may hear it now."""
    recording = get_object_or_404(Recording.objects.select_related("case"), pk=recording_id)
    if recording.case:
        access.require(user, recording.case, right)
    else:
        access.require_staff(user)
    blinding.require_recording(user, recording)
    return recording


def open_original(user: User, recording_id: int) -> Recording:
    """As `open_recording`, for a download, which is recorded."""
    recording = open_recording(user, recording_id)
    sentence = f"downloaded the original of recording {recording.pk}"
    audit.record(user, "recording.download", sentence, case=recording.case)
    return recording


def open_exhibit(user: User, case: Case, recording_id: int) -> Recording:
    """As `open_recording`, for a number that must be one of this case's."""
    return open_recording(user, get_object_or_404(case.recordings, pk=recording_id).pk)
