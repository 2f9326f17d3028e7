from dataclasses import asdict

from analysis.lineup.foils import propose_foils
from cases.jobs.runner import Work
from cases.lineups import building
from cases.models.lineup import Lineup


def run(work: Work) -> None:
    lineup = Lineup.objects.get(pk=work.arguments["lineup"])
    suspect, members = lineup.suspect.source(), building.possible_foils(lineup)
    proposal = propose_foils(suspect, members, lineup.foil_count, lineup.seconds, work.runtime())
    lineup.proposal = asdict(proposal)
    with work.commit():
        lineup.save(update_fields=["proposal"])
