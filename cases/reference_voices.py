"""The part of a corpus that a population tool works on."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, cast

from analysis.criteria import select
from analysis.errors import Refusal
from analysis.sources import Member, Side, Source
from cases import corpora, storage
from cases.models.case import Case
from cases.models.corpus import Corpus
from cases.models.recording import Sample


class Audible(NamedTuple):
    """A recording as the player takes it, with the channel counted from 1."""

    recording_id: int
    channel: int

    @classmethod
    def of(cls, sample: Sample) -> "Audible":
        return cls(sample.recording_id, sample.channel + 1)


def members(corpus: Corpus, criteria: Sequence[str]) -> list[Member]:
    """As `CorpusEntry.member` gives them, but without building three model objects for each."""
    rows = corpora.entries_of(corpus).values_list(
        "recording__sha256", "recording__filename", "channel",
        "speaker__code", "session", "condition", "metadata",
    )  # fmt: skip
    found = [
        Member(
            Source(storage.path(sha256), sha256, name, channel),
            code,
            session,
            cast("Side | None", condition or None),
            metadata,
        )
        for sha256, name, channel, code, session, condition, metadata in rows
    ]
    return select(found, criteria)


def require_usable(case: Case | None, corpus: Corpus, criteria: Sequence[str]) -> None:
    if case and corpus.synthetic and not case.synthetic:
        raise Refusal("Synthetic voices cannot be used in a real case. Choose another corpus.")
    if criteria and not members(corpus, criteria):
        raise Refusal("Nobody in the corpus meets these criteria. Widen them.")


def of_same_sex(sample: Sample, corpus: Corpus, criteria: Sequence[str]) -> list[str]:
    """The criteria with the sample's declared sex, unless they or the corpus say nothing of it."""
    sex = sample.facts.get("sex")
    named = any(criterion.lower().startswith("sex") for criterion in criteria)
    if sex and not named and corpora.entries_of(corpus).filter(metadata__has_key="sex").exists():
        return [*criteria, f"sex={sex}"]
    return list(criteria)


def audible(corpus: Corpus, sha256s: Iterable[str]) -> dict[tuple[str, str], Audible]:
    """By speaker and hash, since one file can hold two speakers."""
    entries = corpora.entries_of(corpus).filter(recording__sha256__in=set(sha256s))
    return {
        (entry.speaker.code, entry.recording.sha256): Audible(
            entry.recording_id, (entry.channel or 0) + 1
        )
        for entry in entries
    }
