import os
import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.utils import timezone

from cases.accounts import first_manager_token
from cases.management.base import PlainCommand
from cases.models.case import Case
from cases.models.job import Job
from fvclab.supervisor import Supervisor

HOST = "127.0.0.1"


class Command(PlainCommand):
    help = "Run the site, its workers and the sweeper on this machine."
    needs_database = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--demo", action="store_true", help="add a case on synthetic voices")

    def handle(self, *args: str, **options: Any) -> None:
        port = options["port"]
        try:
            socket.create_server((HOST, port)).close()
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot listen on port {port}. Try another --port.") from error
        settings.EMBEDDED_BROKER.unlink(missing_ok=True)
        Job.objects.filter(state=Job.State.QUEUED).update(due_at=timezone.now())
        with Supervisor() as supervisor:
            supervisor.spawn(["web", "--listen", f"{HOST}:{port}"])
            while not (_answers(port) or supervisor.stopping.wait(0.05)):
                supervisor.restart_dead()
            self._announce(settings.SITE_URL if settings.BEHIND_TLS else f"http://{HOST}:{port}")
            for queue in Job.Queue.values:
                supervisor.spawn(["worker", "--queue", queue])
            supervisor.spawn(["sweeper"])
            if options["demo"] and not Case.objects.filter(synthetic=True).exists():
                supervisor.run_once(["demo"])
            supervisor.watch()

    def _announce(self, site: str) -> None:
        self.stdout.write(f"fvclab is at {site}/ with its data in {settings.DATA_DIR}")
        if token := first_manager_token():
            self.stdout.write(f"Create the first manager, once, at {site}/setup/{token}/")
        if os.geteuid() == 0:
            self.stdout.write("It is running as root. For casework, use an ordinary account.")
        self.stdout.write("Press Ctrl+C to stop.")
        self.stdout.flush()


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
