from dataclasses import asdict

from analysis.errors import Refusal
from analysis.explorer.fusion import fusions
from cases import explorations
from cases.jobs.runner import Work
from cases.models.exploration import Exploration


def run(work: Work) -> None:
    row = Exploration.objects.get(pk=work.arguments["row"])
    if row.result is None:
        raise Refusal("The population was not mapped, so its measures were not fused.")
    members, ratings = explorations.members_of(row), row.ratings.get("recordings", {})
    row.fusions = [asdict(fusion) for fusion in fusions(members, ratings, work.runtime())]
    with work.commit():
        row.save(update_fields=["fusions"])
