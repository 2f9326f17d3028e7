"""Exploring a case's population, or part of a corpus."""

from collections.abc import Sequence

from django.db import transaction
from django.shortcuts import get_object_or_404

from analysis.sources import Member
from cases import access, audit, blinding, reference_voices, samples
from cases.jobs.ledger import enqueue
from cases.models.corpus import Corpus, Population
from cases.models.exploration import Exploration
from cases.models.job import Job
from cases.models.recording import Sample
from cases.models.user import User
from cases.reference_profiles import Ratings

COMPONENTS = (16, 32, 64, 128, 256, 512, 1024)
DEFAULT_COMPONENTS = 256


@transaction.atomic
def explore_population(
    actor: User | None,
    population: Population,
    *,
    components: int = DEFAULT_COMPONENTS,
    ratings: Ratings | None = None,
) -> Exploration:
    """The case's samples go on the map, unless blind order still hides results from this user."""
    case = population.case
    access.begin_change(actor, case)
    row = Exploration(
        case=case, population=population, corpus=population.corpus, criteria=population.criteria
    )
    _start(actor, row, components, ratings, f"population {population.pk}")
    if not blinding.hides_result(actor, case):
        row.samples.set(samples.current_samples(case))
    return row


@transaction.atomic
def explore_corpus(
    actor: User | None,
    corpus: Corpus,
    criteria: Sequence[str] = (),
    *,
    components: int = DEFAULT_COMPONENTS,
    ratings: Ratings | None = None,
) -> Exploration:
    access.require_staff(actor)
    reference_voices.require_usable(None, corpus, criteria)
    row = Exploration(corpus=corpus, criteria=list(criteria))
    _start(actor, row, components, ratings, f"corpus {corpus.pk}")
    return row


def open_exploration(user: User, exploration_id: int) -> Exploration:
    row = get_object_or_404(Exploration.objects.defer("divergences"), pk=exploration_id)
    if row.case is None:
        access.require_staff(user)
        return row
    access.require(user, row.case, "read")
    if row.samples.exists():
        blinding.require_result(user, row.case)
    return row


def members_of(row: Exploration) -> list[Member]:
    if row.population:
        return row.population.members()
    return reference_voices.members(row.corpus, row.criteria)


def visitors_of(row: Exploration) -> dict[str, Sample]:
    """The case's samples by the short names that they have on the map: Q1, K1, K2 ..."""
    named: dict[str, Sample] = {}
    for sample in row.samples.select_related("recording"):
        letter = sample.recording.role[0].upper()
        named[f"{letter}{1 + sum(name[0] == letter for name in named)}"] = sample
    return named


def _start(
    actor: User | None, row: Exploration, components: int, ratings: Ratings | None, what: str
) -> None:
    row.components, row.created_by = components, actor
    if ratings:
        row.protocol = ratings.protocol
        row.ratings = {"speakers": ratings.speakers, "recordings": ratings.recordings}
    row.save()

    def queued(kind: str, title: str, after: Job | None = None) -> Job:
        queue = Job.Queue.LONG
        return enqueue(
            kind, title, actor=actor, queue=queue, case=row.case, after=after, row=row.pk
        )

    row.job = queued("explore", "Map a population")
    row.fusion_job = queued("explore_fusion", "Fuse a population's measures", row.job)
    row.save()
    audit.record(
        actor,
        "exploration.run",
        f"explored {what}, as exploration {row.pk}",
        case=row.case,
        changes={"criteria": (None, row.criteria)} if row.criteria else None,
        components=components,
    )
