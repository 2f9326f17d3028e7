"""Importing a lab's own population statistics or token tables: previewed, then used or not."""

from collections.abc import Sequence
from typing import IO

from django.db import transaction

from analysis import limits
from analysis.errors import Refusal
from cases import access, audit, storage
from cases.jobs.ledger import enqueue
from cases.models.acoustics import PopulationTable
from cases.models.case import Case
from cases.models.job import Job
from cases.models.user import User


def upload_table(
    actor: User | None,
    case: Case,
    file: IO[bytes],
    *,
    filename: str,
    name: str,
    origin: str,
    criteria: Sequence[str] = (),
) -> PopulationTable:
    access.require(actor, case, "work")
    stored = storage.store(file, limit_bytes=limits.MAX_TABLE_BYTES)
    with transaction.atomic():
        access.begin_change(actor, case)
        title, queue = "Read a table of measurements", Job.Queue.SHORT
        table = case.population_tables.create(
            name=name,
            origin=origin,
            criteria=list(criteria),
            filename=filename[-255:],
            sha256=stored.sha256,
            job=enqueue("read_population_table", title, actor=actor, queue=queue, case=case),
            created_by=actor,
        )
        audit.record(
            actor,
            "acoustics.table_upload",
            f"uploaded table {table.pk} of population measurements",
            case=case,
            changes={"name": (None, name), "criteria": (None, table.criteria)},
            sha256=stored.sha256,
        )
    return table


def is_usable(table: PopulationTable) -> bool:
    return bool(table.result) and not table.result["problem_count"]


@transaction.atomic
def use_table(actor: User | None, table: PopulationTable, *, in_use: bool) -> None:
    access.begin_change(actor, table.case)
    if in_use and not is_usable(table):
        raise Refusal("Only a table that was read with no problems can be used. Upload it again.")
    table.in_use = in_use
    table.save(update_fields=["in_use"])
    sentence = f"{'began' if in_use else 'ceased'} to use table {table.pk} of measurements"
    audit.record(actor, "acoustics.table_use", sentence, case=table.case)
