import logging
import time
from itertools import count
from typing import Any

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection

from cases.jobs.sweeper import sweep, tidy
from cases.management.base import PlainCommand


class Command(PlainCommand):
    help = "Requeue jobs whose worker died or whose message was lost. `start` runs this for you."
    needs_database = True

    def handle(self, *args: str, **options: Any) -> None:
        for turn in count():
            try:
                sweep()
                if turn % 100 == 0:
                    tidy()
            except (OperationalError, InterfaceError):
                logging.getLogger(__name__).warning("The sweeper waits for the database.")
                connection.close()
            time.sleep(settings.JOB_LEASE_S / 10)
