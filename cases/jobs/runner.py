"""Running one job: claim it, keep its lease, and store its result exactly once."""

import logging
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from analysis.errors import Refusal
from analysis.runtime import Progress, Runtime, quiet
from cases import access, audit
from cases.jobs.ledger import announce, leases_from_now
from cases.models.job import Job
from cases.runtime import runtime

logger = logging.getLogger(__name__)
PROGRESS_INTERVAL_S = 0.5


class Superseded(Exception):
    """The job was cancelled, or given to another worker."""


class Work:
    """One attempt at a job, as the job's own code sees it."""

    def __init__(self, job: Job, watcher: Progress = quiet) -> None:
        self.job = job
        self.arguments: dict[str, Any] = job.arguments
        self._watcher = watcher
        self._reported_s = 0.0

    def own_row(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, attempt=self.job.attempt, state=Job.State.RUNNING)

    def progress(self, stage: str, fraction: float) -> None:
        """Show progress; raises once the job is cancelled."""
        self._watcher(stage, fraction)
        if stage != self.job.stage or time.monotonic() - self._reported_s > PROGRESS_INTERVAL_S:
            self.job.stage, self._reported_s = stage, time.monotonic()
            if not self.own_row().update(stage=stage[:200], fraction=fraction):
                raise Superseded

    def runtime(self, *, with_model: bool = True) -> Runtime:
        return runtime(self.progress, with_model=with_model)

    @contextmanager
    def commit(self, state: str = Job.State.DONE, message: str = "") -> Iterator[None]:
        """The one transaction that stores the result and ends the job, if it is still ours."""
        with transaction.atomic():
            if self.job.case:
                access.lock(self.job.case)
            if not self.own_row().update(fraction=1, state=state, message=message):
                raise Superseded
            yield
            Job.objects.filter(pk=self.job.pk).update(finished_at=timezone.now())


def claim(job_id: int) -> Job | None:
    with transaction.atomic():
        if Job.objects.filter(waiting=job_id, state__in=Job.UNFINISHED).exists():
            return None
        claimed = Job.objects.filter(pk=job_id, state=Job.State.QUEUED).update(
            state=Job.State.RUNNING, attempt=F("attempt") + 1, due_at=leases_from_now()
        )
        return Job.objects.get(pk=job_id) if claimed else None


def run_job(job_id: int, watcher: Progress = quiet) -> None:
    """Do the job, unless it is not there to be claimed."""
    job = claim(job_id)
    if job is None:
        return
    work = Work(job, watcher)
    with suppress(Superseded), beating(lambda: work.own_row().update(due_at=leases_from_now())):
        _attempt(work)
    for waiting in Job.objects.filter(after=job_id, state=Job.State.QUEUED):
        announce(waiting)


def run_here(job: Job, watcher: Progress) -> None:
    """For a command that needs a job's result: do it, or wait for the worker that was quicker."""
    while job.unfinished:
        run_job(job.pk, watcher)
        job.refresh_from_db()
        time.sleep(PROGRESS_INTERVAL_S * job.unfinished)
    if job.state != Job.State.DONE:
        raise Refusal(job.message or f"Job {job.pk} was cancelled.")


def _attempt(work: Work) -> None:
    job = work.job
    try:
        import_module(f"cases.jobs.kinds.{job.kind}").run(work)
        with work.commit():
            return
    except Superseded:
        raise
    except (OperationalError, InterfaceError, BrokenExecutor) as error:
        # Not the job's fault. Its lease runs out, and the sweeper queues it again.
        logger.warning("Job %s was interrupted (%s).", job.pk, type(error).__name__)
        connection.close()
        raise Superseded from error
    except Refusal as refusal:
        message = str(refusal)
    except Exception as error:
        # An exception's own text can quote case content, which the log must not hold.
        where = "".join(traceback.format_tb(error.__traceback__))
        logger.error("Job %s raised %s:\n%s", job.pk, type(error).__name__, where)
        message = (
            f"This stopped on a fault in the program ({type(error).__name__}: {error}). "
            f"Nothing was stored. Give a manager the job's number, {job.pk}."
        )
    with work.commit(Job.State.FAILED, message):
        sentence = f"ended job {job.pk} ({job.title}) without a result"
        audit.record(None, "job.fail", sentence, case=job.case, changes={"why": (None, message)})


@contextmanager
def beating(beat: Callable[[], object]) -> Iterator[None]:
    """Call `beat` several times a lease, from a thread of its own, through database outages."""
    stop = threading.Event()

    def loop() -> None:
        while not stop.wait(settings.JOB_LEASE_S / 4):
            with suppress(OperationalError, InterfaceError):
                beat()
            connection.close()

    threading.Thread(target=loop, daemon=True).start()
    try:
        yield
    finally:
        stop.set()
