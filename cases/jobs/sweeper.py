"""Recovering jobs whose worker died or whose message was lost."""

import shutil
import time
from contextlib import suppress

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from cases import audit
from cases.jobs.ledger import announce, leases_from_now
from cases.models.job import Job, Worker

MAX_ATTEMPTS = 25
ABANDONED_AFTER_S = 24 * 3600


def sweep() -> None:
    for job in list(Job.objects.filter(state__in=Job.UNFINISHED, due_at__lte=timezone.now())):
        # Matching due_at loses to a worker that renewed its lease meanwhile.
        row = Job.objects.filter(pk=job.pk, state=job.state, due_at=job.due_at)
        if job.attempt >= MAX_ATTEMPTS and job.state == Job.State.RUNNING:
            message = (
                f"The worker stopped {job.attempt} times during this job, perhaps for lack of "
                "memory. Ask a manager to check the server, then run it again."
            )
            with transaction.atomic():
                if row.update(state=Job.State.FAILED, message=message, finished_at=timezone.now()):
                    sentence = f"gave up on job {job.pk} ({job.title})"
                    audit.record(None, "job.fail", sentence, case=job.case)
            continue
        waited = (timezone.now() - job.created_at).total_seconds() / settings.JOB_LEASE_S
        if row.update(
            state=Job.State.QUEUED, due_at=leases_from_now(min(max(waited / 2, 0.25), 4))
        ):
            announce(job)


def tidy() -> None:
    """Drop the heartbeats and scratch files that killed processes left behind."""
    Worker.objects.filter(seen_at__lt=leases_from_now(-20)).delete()
    for path in settings.FILE_UPLOAD_TEMP_DIR.iterdir():
        with suppress(FileNotFoundError):
            if time.time() - path.stat().st_mtime > ABANDONED_AFTER_S:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
