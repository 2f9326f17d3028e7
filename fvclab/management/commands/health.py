import socket
from argparse import ArgumentParser
from typing import Any

from cases.jobs.ledger import leases_from_now, live_workers
from cases.management.base import LabCommand
from cases.models.job import Job


class Command(LabCommand):
    help = "Exit with 1 unless this machine's worker, or the sweeper, is doing its job."
    needs_database = True

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("part", choices=["worker", "sweeper"])

    def run(self, **options: Any) -> dict[str, Any]:
        if options["part"] == "worker":
            return {
                "ok": live_workers().filter(name__startswith=f"{socket.gethostname()}:").exists()
            }
        neglected = Job.objects.filter(state__in=Job.UNFINISHED, due_at__lt=leases_from_now(-2))
        return {"ok": not neglected.exists()}
