"""Bringing the database up to date, so that no command needs an earlier set-up."""

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.utils import OperationalError
from filelock import FileLock

from analysis.errors import Refusal


def prepare_database() -> None:
    try:
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", verbosity=0, skip_checks=True)
    except OperationalError as error:
        cause = str(error).splitlines()[0]
        raise Refusal(f"Cannot use the database ({cause}). Check DATABASE_URL.") from error
