"""Asking for foils, and cutting the samples."""

from collections.abc import Mapping, Sequence

from django.db import transaction

from analysis.errors import Refusal
from analysis.sources import Member
from cases import access, audit, blinding, reference_voices, samples
from cases.jobs.ledger import enqueue
from cases.models.corpus import Corpus
from cases.models.job import Job
from cases.models.lineup import Lineup, LineupCut, Sitting
from cases.models.recording import Sample
from cases.models.user import User
from cases.recordings import case_of

MIN_FOILS, MAX_FOILS, USUAL_FOILS = 5, 11, 8
SECONDS = (15, 30, 60)


@transaction.atomic
def request_lineup(
    actor: User | None,
    suspect: Sample,
    corpus: Corpus,
    *,
    description: str,
    criteria: Sequence[str] = (),
    foil_count: int = USUAL_FOILS,
    seconds: int = SECONDS[0],
) -> Lineup:
    case = case_of(suspect.recording)
    access.begin_change(actor, case)
    blinding.require_known(actor, case)
    criteria = reference_voices.of_same_sex(suspect, corpus, criteria)
    reference_voices.require_usable(case, corpus, criteria)
    lineup = case.lineups.create(
        number=case.lineups.count() + 1,
        suspect=suspect,
        description=description,
        corpus=corpus,
        criteria=criteria,
        foil_count=foil_count,
        seconds=seconds,
        created_by=actor,
    )
    queue = Job.Queue.LONG
    lineup.job = enqueue(
        "propose_foils", "Propose foils", actor=actor, queue=queue, case=case, lineup=lineup.pk
    )
    lineup.save()
    audit.record(
        actor,
        "lineup.open",
        f"began line-up {lineup.number}, for the speaker in recording {suspect.recording_id}",
        case=case,
        changes={"description": (None, description), "criteria": (None, criteria)},
    )
    return lineup


def open_lineup(user: User, lineup_id: int, right: access.Right = "read") -> Lineup:
    case, lineup = access.get_in_case(user, Lineup, lineup_id, right)
    blinding.require_known(user, case)
    return lineup


def possible_foils(lineup: Lineup) -> list[Member]:
    """Those who meet the criteria, less anyone confirmed to be one of the case's own speakers."""
    populations = lineup.case.populations.filter(corpus=lineup.corpus)
    own = {code for population in populations for code in population.excluded_speakers}
    found = reference_voices.members(lineup.corpus, lineup.criteria)
    own |= {m.speaker for m in found if m.source.sha256 == lineup.suspect.recording.sha256}
    return [member for member in found if member.speaker not in own]


def is_fixed(lineup: Lineup) -> bool:
    """Whether a witness has been sent it, after which it cannot change."""
    sittings = Sitting.objects.filter(cut__lineup=lineup, mock=False)
    return any(sitting.live or sitting.begun_at for sitting in sittings)


def stale_reasons(lineup: Lineup) -> list[str]:
    if lineup.suspect in samples.current_samples(lineup.case):
        return []
    return ["The suspect's recording or its marked speech has changed since this was begun."]


@transaction.atomic
def request_cut(
    actor: User | None, lineup: Lineup, foils: Mapping[str, float], suspect_from_s: float = 0.0
) -> LineupCut:
    """`foils` gives, for each chosen candidate, the time from which their sample is cut."""
    access.begin_change(actor, lineup.case)
    blinding.require_known(actor, lineup.case)
    if is_fixed(lineup):
        raise Refusal("A witness has been sent this line-up, so it cannot change. Begin another.")
    candidates = {row["speaker"]: row for row in (lineup.proposal or {}).get("candidates", [])}
    if not set(foils) <= set(candidates) or not MIN_FOILS <= len(foils) <= MAX_FOILS:
        raise Refusal(f"Choose {MIN_FOILS} to {MAX_FOILS} foils from the candidates.")
    for sitting in Sitting.objects.filter(cut__lineup=lineup):
        if sitting.live:
            sitting.withdrawn = "The samples were cut again."
            sitting.save(update_fields=["withdrawn"])
    cut = lineup.cuts.create(number=lineup.cuts.count() + 1, created_by=actor)
    suspect = lineup.suspect
    cut.voices.create(
        number=0, recording=suspect.recording, channel=suspect.channel, from_s=suspect_from_s
    )
    found = reference_voices.audible(lineup.corpus, (candidates[code]["sha256"] for code in foils))
    for number, (code, from_s) in enumerate(foils.items(), 1):
        cut.voices.create(
            number=number,
            speaker=code,
            recording_id=found[code, candidates[code]["sha256"]].recording_id,
            channel=candidates[code]["channel"],
            from_s=from_s,
        )
    title, queue = "Cut a line-up's samples", Job.Queue.LONG
    cut.job = enqueue("cut_lineup", title, actor=actor, queue=queue, case=lineup.case, cut=cut.pk)
    cut.save()
    audit.record(
        actor,
        "lineup.cut",
        f"chose {len(foils)} foils for set {cut.number} of line-up {lineup.number}",
        case=lineup.case,
        changes={"foils": (None, list(foils))},
    )
    return cut
