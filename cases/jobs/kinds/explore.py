from dataclasses import asdict

from analysis.explorer.survey import survey
from cases import explorations
from cases.jobs.runner import Work
from cases.models.exploration import Exploration


def run(work: Work) -> None:
    row = Exploration.objects.get(pk=work.arguments["row"])
    exhibits = {name: sample.source() for name, sample in explorations.visitors_of(row).items()}
    members, profiles = explorations.members_of(row), row.ratings.get("speakers", {})
    row.result = asdict(survey(members, profiles, exhibits, row.components, work.runtime()))
    row.divergences = row.result.pop("divergences")
    with work.commit():
        row.save(update_fields=["result", "divergences"])
