from dataclasses import asdict

from analysis.closedset.evaluate import evaluate
from cases import audit
from cases.disputed.runs import arguments
from cases.jobs.runner import Work


def run(work: Work) -> None:
    row = work.job.disputed_run
    result = asdict(evaluate(arguments(row), work.runtime()))
    with work.commit():
        row.result, row.findings = result, result["results"]
        row.save(update_fields=["result", "findings"])
        audit.record(
            None,
            "disputed.result",
            f"stored the result of run {row.number}",
            case=row.case,
            run=row.pk,
            sha256=audit.content_sha256(result),
        )
