"""Asking for a job, cancelling it, and seeing whether anyone is there to do it."""

import logging
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import Count, Min, Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from analysis.errors import Refusal
from cases import access, audit
from cases.models.case import Case
from cases.models.job import Job, Worker
from cases.models.user import User

logger = logging.getLogger(__name__)


def leases_from_now(count: float = 1) -> datetime:
    return timezone.now() + timedelta(seconds=count * settings.JOB_LEASE_S)


def enqueue(
    kind: str,
    title: str,
    *,
    actor: User | None,
    queue: str,
    case: Case | None = None,
    after: Job | None = None,
    **arguments: Any,
) -> Job:
    """Write a job in the caller's transaction; it runs once that commits and `after` has ended.

    `kind` names a module of `cases.jobs.kinds`. Managers see `title`, so it holds no case content.
    """
    job = Job.objects.create(
        kind=kind,
        title=title,
        arguments=arguments,
        queue=queue,
        case=case,
        created_by=actor,
        after=after,
        due_at=leases_from_now(0.25),
    )
    transaction.on_commit(lambda: announce(job))
    return job


def announce(job: Job) -> None:
    """Wake a worker. If the broker is down, the sweeper does it later."""
    from cases.jobs import broker

    try:
        broker.publish(job.pk, job.queue)
    except Exception as error:
        logger.warning("Job %s waits for the broker (%s).", job.pk, type(error).__name__)


def visible_jobs(user: User) -> QuerySet[Job]:
    if user.is_manager:
        return Job.objects.all()
    return Job.objects.filter(
        Q(case__in=user.assignments.values("case")) | Q(case=None, created_by=user)
    )


def get_job(user: User, job_id: int) -> Job:
    job = get_object_or_404(Job, pk=job_id)
    if job.case:
        access.require(user, job.case, "read")
    else:
        access.require_staff(user)
    return job


@transaction.atomic
def cancel(actor: User | None, job: Job) -> None:
    if job.case:
        access.begin_change(actor, job.case)
    elif job.created_by != actor:
        access.require_manager(actor)
    unfinished = Job.objects.filter(pk=job.pk, state__in=Job.UNFINISHED)
    if not unfinished.update(state=Job.State.CANCELLED, finished_at=timezone.now()):
        raise Refusal("That job has already ended.")
    audit.record(actor, "job.cancel", f"cancelled job {job.pk} ({job.title})", case=job.case)


def live_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gte=leases_from_now(-1))


class QueueLoad(NamedTuple):
    queue: str
    unfinished: int
    workers: int
    oldest_s: int


def queue_loads() -> list[QueueLoad]:
    workers, now = list(live_workers().values_list("queue", flat=True)), timezone.now()
    unfinished = Job.objects.filter(state__in=Job.UNFINISHED).order_by().values_list("queue")
    found = {queue: rest for queue, *rest in unfinished.annotate(Count("id"), Min("created_at"))}
    return [
        QueueLoad(queue, count, workers.count(queue), int((now - oldest).total_seconds()))
        for queue in Job.Queue.values
        for count, oldest in [found.get(queue, (0, now))]
    ]


def lacks_worker(job: Job) -> bool:
    return job.unfinished and not live_workers().filter(queue=job.queue).exists()
