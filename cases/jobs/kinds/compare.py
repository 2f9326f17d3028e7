from dataclasses import replace

from analysis.comparison.compare import compare
from analysis.comparison.settings import Settings
from analysis.plain import as_plain
from cases import audit, comparisons
from cases.conditions import choosing, library
from cases.jobs.runner import Work


def run(work: Work) -> None:
    comparison = work.job.comparison
    exhibits = comparisons.run_exhibits(comparison)
    settings, runtime = Settings.from_json(comparison.settings), work.runtime()
    library.stock(settings.exhibit_recipes.values(), exhibits.sources, runtime.cache)
    members = comparisons.run_members(comparison)
    result = as_plain(compare(exhibits.questioned, exhibits.known, members, settings, runtime))
    with work.commit():
        recipes = result["provenance"]["settings"]["exhibit_recipes"]
        plain = [replace(source, tiers=()) for source in exhibits.sources]
        choosing.show_used(comparison.population, plain, recipes)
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
