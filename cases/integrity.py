"""Checking that the stored files, results and audit chain are as they were recorded."""

from collections.abc import Iterator
from itertools import islice

from django.db import transaction

from analysis.errors import Refusal
from analysis.runtime import Progress, quiet
from analysis.sources import file_sha256
from cases import access, audit, storage
from cases.jobs.ledger import enqueue
from cases.models.audit import AuditEvent
from cases.models.case import Case
from cases.models.comparison import Comparison
from cases.models.job import Job
from cases.models.oversight import Verification
from cases.models.recording import Recording
from cases.models.user import User
from cases.reports import register

MOST_PROBLEMS = 1000


def check(progress: Progress = quiet) -> Verification:
    """The findings, not yet saved."""
    files, (events, head_sha256) = sorted(storage.referenced()), audit.head()
    problems = list(_file_damage(files, progress))
    progress("Checking the audit chain", 0)
    for found in (audit.chain_damage(), _cut_tail(), _record_damage(), register.damage()):
        problems += islice(found, MOST_PROBLEMS)
    return Verification(files=len(files), events=events, head_sha256=head_sha256, problems=problems)


@transaction.atomic
def keep(actor: User | None, verification: Verification) -> None:
    verification.save()
    sentence = f"verified the files and the audit chain: {len(verification.problems)} problems"
    audit.record(actor, "lab.verify", sentence)


@transaction.atomic
def ask_for_check(actor: User) -> None:
    access.require_manager(actor)
    enqueue("verify", "Verify files and audit chain", actor=actor, queue=Job.Queue.BULK)
    audit.record(actor, "lab.verify", "asked for the files and the audit chain to be verified")


def _file_damage(files: list[str], progress: Progress) -> Iterator[str]:
    for index, sha256 in enumerate(files):
        progress("Hashing the files", index / len(files))
        try:
            fault = "" if file_sha256(storage.path(sha256)) == sha256 else "has been altered"
        except Refusal:
            fault = "is missing or cannot be read"
        if fault and storage.in_use(sha256):
            uses = Recording.objects.filter(sha256=sha256).values_list("pk", flat=True)
            yield f"The file {sha256}{''.join(f' (recording {pk})' for pk in uses)} {fault}."


def _cut_tail() -> Iterator[str]:
    """A chain whose newest events were removed is still a chain; only a noted head shows it."""
    heads = [
        (f"the verification of {v.at:%Y-%m-%d %H:%M}", v.events, v.head_sha256)
        for v in Verification.objects.filter(events__gt=0).defer("problems")
    ]
    for noted_in, number, sha256 in heads:
        if not AuditEvent.objects.filter(pk=number, sha256=sha256).exists():
            yield f"Audit event {number}, the head noted in {noted_in}, is gone or has changed."


def _record_damage() -> Iterator[str]:
    """Rows that no longer agree with the hash that their audit event holds."""
    disposed = Case.objects.filter(state=Case.State.DISPOSED).values("pk")
    events = AuditEvent.objects.exclude(case_id__in=disposed).values_list("facts", flat=True)
    uploads = list(events.filter(action="recording.upload"))
    hashes = dict(Recording.objects.exclude(case=None).values_list("pk", "sha256"))
    for facts in uploads:
        if hashes.get(facts["recording"]) != facts["sha256"]:
            yield f"Recording {facts['recording']} is gone, or is not the file that was uploaded."
    for facts in events.filter(action="comparison.result"):
        stored = Comparison.objects.filter(pk=facts["comparison"]).values_list("result", flat=True)
        if audit.content_sha256(stored.first()) != facts["sha256"]:
            yield f"The result of comparison {facts['comparison']} is gone or has been altered."
