"""Choosing a case's relevant population from a corpus, and freezing it."""

from collections.abc import Sequence

from django.db import transaction

from analysis.cache import digest
from analysis.criteria import select
from analysis.errors import Refusal
from cases import access, audit, corpora
from cases.models.case import Case
from cases.models.corpus import Corpus, CorpusEntry, Population
from cases.models.user import User


def matching(
    corpus: Corpus, criteria: Sequence[str], excluded_speakers: Sequence[str] = ()
) -> list[CorpusEntry]:
    entries = list(corpora.entries_of(corpus))
    if unknown := set(excluded_speakers) - {entry.speaker.code for entry in entries}:
        raise Refusal(f"The corpus has no speaker {min(unknown)}. Check the code.")
    members = [entry.member() for entry in entries]
    chosen = {id(member) for member in select(members, criteria)}
    return [
        entry
        for entry, member in zip(entries, members, strict=True)
        if id(member) in chosen and member.speaker not in excluded_speakers
    ]


@transaction.atomic
def freeze(
    actor: User | None,
    case: Case,
    corpus: Corpus,
    *,
    name: str,
    rationale: str,
    criteria: Sequence[str] = (),
    excluded_speakers: Sequence[str] = (),
    exclusion_reason: str = "",
) -> Population:
    access.begin_change(actor, case)
    if not rationale.strip():
        raise Refusal("Say why this is the relevant population.")
    if excluded_speakers and not exclusion_reason.strip():
        raise Refusal("Say why those speakers are left out. Only confirmed identity is a reason.")
    if corpus.synthetic and not case.synthetic:
        raise Refusal("Synthetic voices cannot be the population of a real case.")
    entries = matching(corpus, criteria, excluded_speakers)
    if not entries:
        raise Refusal("Nobody in the corpus meets these criteria. Widen them.")
    population = case.populations.create(
        corpus=corpus,
        name=name,
        rationale=rationale,
        criteria=list(criteria),
        excluded_speakers=list(excluded_speakers),
        exclusion_reason=exclusion_reason,
        speaker_count=len({entry.speaker_id for entry in entries}),
        recording_count=len(entries),
        sha256=digest(
            sorted(
                [e.recording.sha256, e.speaker.code, e.session, str(e.channel), e.condition]
                for e in entries
            )
        ),
        created_by=actor,
    )
    population.entries.set(entries)
    audit.record(
        actor,
        "population.freeze",
        f"froze population {population.pk}, of {population.speaker_count} speakers",
        case=case,
        changes={"name": (None, name), "criteria": (None, criteria), "why": (None, rationale)},
        sha256=population.sha256,
    )
    return population


def main_population(case: Case) -> Population | None:
    """The newest, which the other steps offer first."""
    return case.populations.last()
