"""Validating the scores of another system."""

from typing import IO

from django.db import transaction

from analysis import limits
from analysis.calibration import Method
from cases import access, audit, storage
from cases.jobs.ledger import enqueue
from cases.models.case import Case
from cases.models.comparison import ImportedValidation
from cases.models.job import Job
from cases.models.user import User


def import_scores(
    actor: User, case: Case, file: IO[bytes], *, filename: str, name: str, calibration: Method
) -> ImportedValidation:
    access.require(actor, case, "work")
    stored = storage.store(file, limit_bytes=limits.MAX_TABLE_BYTES)
    with transaction.atomic():
        access.begin_change(actor, case)
        job = enqueue(
            "validate_scores",
            "Validate imported scores",
            actor=actor,
            queue=Job.Queue.SHORT,
            case=case,
            calibration=calibration,
        )
        record = case.imported_validations.create(
            name=name, filename=filename[-255:], sha256=stored.sha256, job=job, created_by=actor
        )
        sentence = f"imported another system's scores as validation {record.pk}"
        audit.record(actor, "validation.import", sentence, case=case, sha256=stored.sha256)
    return record
