from dataclasses import asdict

from analysis.comparison.compare import compare
from analysis.comparison.settings import Settings
from cases import audit, comparisons
from cases.jobs.runner import Work


def run(work: Work) -> None:
    comparison = work.job.comparison
    exhibits = comparisons.run_exhibits(comparison)
    result = asdict(
        compare(
            exhibits.questioned,
            exhibits.known,
            comparison.population.members(),
            Settings.from_json(comparison.settings),
            work.runtime(),
        )
    )
    with work.commit():
        comparison.result, comparison.summary = result, comparisons.summarise(result)
        comparison.save(update_fields=["result", "summary"])
        audit.record(
            None,
            "comparison.result",
            f"stored the result of run {comparison.number}",
            case=comparison.case,
            comparison=comparison.pk,
            sha256=audit.content_sha256(result),
        )
