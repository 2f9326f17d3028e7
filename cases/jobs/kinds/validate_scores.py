from dataclasses import asdict

from analysis.comparison.imported import validate_scores
from cases import storage
from cases.jobs.runner import Work


def run(work: Work) -> None:
    record = work.job.imported_validation
    path = storage.path(record.sha256)
    record.result = asdict(validate_scores(path, record.filename, work.arguments["calibration"]))
    with work.commit():
        record.save(update_fields=["result"])
