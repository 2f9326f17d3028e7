"""Every run of a case, in the one form that the report knows."""

from typing import Any

from cases import comparisons, staleness
from cases.models.case import Case
from cases.models.comparison import Comparison
from cases.models.job import Job
from cases.reports.document import Record
from cases.reports.draft import Answer, Run
from cases.reports.sections import disputed

# These are of the method or of housekeeping. Every other caveat stands beside the conclusion.
LIMITATIONS_ONLY = {
    "case_speaker_removed",
    "few_speakers",
    "no_speaker_model",
    "possible_duplicate",
    "reduced",
    "several_questioned",
    "system_idle",
    "system_silent",
    "unscored_trials",
    "unusable_references",
}
CALIBRATIONS = {"logistic": "logistic", "bigaussian": "bi-Gaussianized"}


def runs_of(case: Case) -> list[Run]:
    if case.kind == Case.Kind.DISPUTED:
        return disputed.runs(case)
    rows, now = comparisons.runs(case).defer(None), staleness.inputs(case)
    return [_run(row, staleness.reasons(row.inputs, now)) for row in rows]


def ending(job: Job) -> str:
    if job.unfinished:
        return "Not finished."
    return "Cancelled." if job.state == Job.State.CANCELLED else f"No result. {job.message}"


def question(finding: dict[str, Any]) -> str:
    return f"{' and '.join(finding['questioned'])} against {finding['suspect']}"


def _run(row: Comparison, stale: list[str]) -> Run:
    result = row.result or {"findings": []}
    return Run(
        number=row.number,
        record=Record.at(f"Run {row.number}", "comparison_run", row.pk),
        asked_by=row.created_by,
        asked_at=row.created_at,
        settings=_settings(row),
        answers=[
            Answer(question(f), f["log10_lr"], notes=_notes(result, f), suspect=f["suspect"])
            for f in result["findings"]
        ],
        ending=ending(row.job),
        unfinished=row.job.unfinished,
        stale=stale,
        population=row.population,
    )


def _settings(row: Comparison) -> str:
    asked = row.settings
    systems = row.result["provenance"]["systems"] if row.result else asked["systems"]
    conditions = "simulated" if asked["simulate"] else "not simulated"
    return (
        f"Population “{row.population}”; systems: {', '.join(systems) or 'the usual ones'}; "
        f"{CALIBRATIONS[asked['calibration']]} calibration; conditions {conditions}"
        + ("; questioned recordings pooled" if asked["pooling_assumption"] else "")
    )


def _notes(result: dict[str, Any], finding: dict[str, Any]) -> list[str]:
    if finding["no_lr"]:
        return [finding["no_lr"]["text"]]
    caveats = comparisons.caveats_of(result, finding)
    return [caveat["text"] for caveat in caveats if caveat["code"] not in LIMITATIONS_ONLY]
