"""A run of questioned against known speaker: as a bundle holds it, and computed again."""

from collections.abc import Iterator

from analysis.comparison.settings import Settings
from analysis.runtime import Runtime
from cases import comparisons
from cases.disclosure.sources import Files, Json, member_from, member_json, source_from, source_json
from cases.models.case import Case
from cases.reports.runs import question


def runs(case: Case) -> Iterator[Json]:
    for row in case.comparisons.filter(result__isnull=False):
        assert row.result
        exhibits, made = comparisons.run_exhibits(row), row.result["provenance"]
        yield {
            "number": row.number,
            "questioned": [source_json(source) for source in exhibits.questioned],
            "known": [
                [name, [source_json(s) for s in each]] for name, each in exhibits.known.items()
            ],
            "population": [member_json(member) for member in comparisons.run_members(row)],
            "settings": made["settings"],
            "model_sha256": made["model_sha256"],
            "recipes": list(made["settings"]["exhibit_recipes"].values()),
            "result": row.result,
        }


def stated(run: Json) -> list[tuple[str, Json]]:
    return [(question(finding), finding) for finding in run["result"]["findings"]]


def from_scores(run: Json) -> list[float | None]:
    from analysis.comparison import rescore

    return rescore.from_scores(run["result"])


def from_audio(run: Json, files: Files, runtime: Runtime) -> list[Json]:
    from analysis.comparison.compare import compare

    again = compare(
        [source_from(source, files) for source in run["questioned"]],
        {name: [source_from(source, files) for source in each] for name, each in run["known"]},
        [member_from(member, files) for member in run["population"]],
        Settings.from_json(run["settings"]),
        runtime,
    )
    # Findings come in order of rank, which the least difference could change.
    found = {(*f.questioned, f.suspect): vars(f) for f in again.findings}
    return [found.get((*f["questioned"], f["suspect"]), {}) for f in run["result"]["findings"]]
