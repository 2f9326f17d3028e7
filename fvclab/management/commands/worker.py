import os
import socket
import warnings
from argparse import ArgumentParser
from typing import Any

from celery.exceptions import SecurityWarning
from django.utils import timezone

from cases.jobs.runner import beating
from cases.management.base import PlainCommand
from cases.models.job import Job, Worker


class Command(PlainCommand):
    help = "Run one Celery worker, which does one job at a time. `start` runs these for you."
    needs_database = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--queue", action="append", choices=Job.Queue.values, help="repeatable; default: all"
        )

    def handle(self, *args: str, **options: Any) -> None:
        from cases.jobs.broker import app

        name, queues = f"{socket.gethostname()}:{os.getpid()}", options["queue"] or Job.Queue.values

        def heartbeat() -> None:
            for queue in queues:
                seen = {"seen_at": timezone.now()}
                Worker.objects.update_or_create(name=name, queue=queue, defaults=seen)

        # Its advice names an option that fvclab lacks; `start` warns once, in its own words.
        warnings.filterwarnings("ignore", category=SecurityWarning)
        heartbeat()
        # The solo pool, because a prefork child may not start the processes that share a job.
        worker = app.Worker(
            hostname=name,
            queues=queues,
            pool_cls="solo",
            concurrency=1,
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        )
        with beating(heartbeat):
            worker.start()
