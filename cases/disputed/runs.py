"""Asking which candidate spoke the disputed stretches, and reading the stored answer."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

from django.db import transaction
from django.db.models import QuerySet

from analysis.closedset.request import Request
from analysis.closedset.scene import arrange
from analysis.errors import Refusal
from analysis.tables import quoted
from cases import access, audit, blinding, casework, staleness
from cases.disputed.marks import Use, frozen_marks, thawed_marks, tiers_by_recording
from cases.jobs.ledger import enqueue
from cases.models.case import Case
from cases.models.corpus import Population
from cases.models.disputed import DisputedRun
from cases.models.job import Job
from cases.models.user import User


@transaction.atomic
def start_run(
    actor: User | None,
    case: Case,
    uses: Sequence[Use],
    *,
    reason: str,
    population: Population | None = None,
    channels: Mapping[int, int] | None = None,
) -> DisputedRun:
    """`channels` gives, by recording, the channel to use where a recording's channels differ."""
    access.begin_change(actor, case)
    propositions = casework.current_propositions(case)
    if case.kind != Case.Kind.DISPUTED:
        raise Refusal("This case compares a questioned with a known speaker. Use Comparison.")
    if propositions is None:
        raise Refusal("State the propositions first.")
    if not reason.strip():
        raise Refusal("Say why nobody but the candidates could have spoken.")
    if population and population.case_id != case.pk:
        raise Refusal("That population was defined for another case.")
    for use in uses:
        if use.role == "candidate" and not use.speaker.strip():
            raise Refusal(f"Name the candidate who speaks in tier {quoted(use.tier)}.")
    tiers = tiers_by_recording(case)
    for recording in tiers:
        blinding.require_recording(actor, recording)
    marks = frozen_marks(tiers, uses, channels or {})
    arrange(thawed_marks(case, marks))  # Faulty marks are refused here, not minutes later.
    run = case.disputed_runs.create(
        number=case.disputed_runs.count() + 1,
        propositions=propositions,
        population=population,
        reason=reason,
        uses=[asdict(use) for use in uses],
        marks=marks,
        job=enqueue(
            "disputed", "Analyse disputed speech", actor=actor, queue=Job.Queue.LONG, case=case
        ),
        created_by=actor,
    )
    audit.record(
        actor,
        "disputed.start",
        f"started run {run.number} on the disputed speech",
        case=case,
        changes={"why nobody else": (None, reason), "tiers": (None, run.uses)},
        run=run.pk,
        population=run.population_id,
        sha256=audit.content_sha256(marks),
    )
    return run


def arguments(run: DisputedRun) -> Request:
    """All that `analysis.closedset.evaluate.evaluate` takes for this run."""
    members = run.population.members() if run.population else []
    return Request(thawed_marks(run.case, run.marks), run.reason, members)


def runs_of(case: Case) -> QuerySet[DisputedRun]:
    """Every run, oldest first, without the bulk of its result."""
    return case.disputed_runs.select_related("job", "population", "created_by").defer("result")


def stale_reasons(case: Case, runs: Sequence[DisputedRun]) -> list[list[str]]:
    """For each run, why it is out of date. Edits to tiers that it did not use change nothing."""
    inputs, tiers, found = staleness.inputs(case), tiers_by_recording(case), []
    for run in runs:
        channels = {each["recording"]: each["channel"] for each in run.marks}
        now = frozen_marks(tiers, [Use(**use) for use in run.uses], channels)
        found.append(
            staleness.reasons({"propositions": run.propositions_id}, inputs)
            + ["The recordings or their marked stretches have changed."] * (now != run.marks)
        )
    return found


def open_run(user: User, run_id: int) -> DisputedRun:
    """A run, if this user may see its result now. Seeing it is recorded."""
    case, run = access.get_in_case(user, DisputedRun, run_id)
    blinding.require_result(user, case)
    if run.result:
        audit.record_read(user, "disputed.read", f"read run {run.number}", case=case)
    return run
