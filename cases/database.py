"""Bringing the database up to date, so that no command needs an earlier set-up."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.utils import OperationalError
from filelock import FileLock

from analysis.errors import Refusal


def prepare_database() -> None:
    with reaching_database(), FileLock(settings.DATA_DIR / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)


@contextmanager
def reaching_database() -> Iterator[None]:
    try:
        yield
    except OperationalError as error:
        cause = str(error).splitlines()[0]
        raise Refusal(f"Cannot use the database ({cause}). Check DATABASE_URL.") from error
