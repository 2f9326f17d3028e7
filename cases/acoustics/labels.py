"""The transcripts, phone tiers, token reviews and counts that go with audio into the science."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from analysis.auditory.counts import Counts
from analysis.cache import digest
from analysis.labels.tiers import Item, Tier
from analysis.phonetics.counting import COUNT_TIER, count_tier
from analysis.phonetics.segments import PHONE_TIER, WORD_TIER
from analysis.phonetics.tokens import REVIEW_TIER, review_item
from analysis.sources import Member, Source
from analysis.spans import Span
from cases import samples
from cases.listening import forms, reference, variables
from cases.markup.document import StoredTier, as_tier
from cases.models.acoustics import TokenReview
from cases.models.case import Case
from cases.models.corpus import Population
from cases.models.listening import RatingTable
from cases.models.markup import Markup
from cases.models.recording import Recording, Sample

# Imported counts with no length of speech are taken to come from about this much.
UNTIMED_S = 60
Frozen = dict[str, list[Any]]
"""Each recording's tiers as the mark-up stores them, by its number."""


def freeze(marked: Sequence[Sample], population: Population | None, *, with_tokens: bool) -> Frozen:
    """A run keeps its own copy, so that it can be run again whatever is edited later."""
    entries = list(population.entries.all()) if population else []
    found = _marked_up([s.recording_id for s in marked] + [e.recording_id for e in entries])
    if with_tokens:
        heard = forms.case_counts(population.case) if population else {}
        for sample in marked:
            own = found[sample.recording_id]
            own.append(review_tier(sample.recording, sample.channel))
            if sample.recording_id in heard:
                own += _timed(heard[sample.recording_id], sample.recording)
        for recording_id, tiers in _population_counts(population) if population else ():
            found[recording_id] += tiers
    return {
        str(pk): [{"name": t.name, "items": [[*i.span, i.text] for i in t.items]} for t in tiers]
        for pk, tiers in found.items()
    }


def attach(source: Source, recording: Recording, frozen: Frozen | None) -> Source:
    return replace(source, tiers=tuple(map(as_tier, (frozen or {}).get(str(recording.pk), ()))))


def members(population: Population, frozen: Frozen) -> list[Member]:
    entries = population.entries.select_related("speaker", "recording")
    plain = ((entry.member(), entry.recording) for entry in entries)
    return [replace(m, source=attach(m.source, recording, frozen)) for m, recording in plain]


def review_tier(recording: Recording, channel: int) -> Tier:
    """Oldest first, so that the newest decision on a token holds."""
    rows = recording.token_reviews.filter(channel=channel)
    items = (review_item(Span(r.start_s, r.end_s), r.state, r.ceiling_hz, r.track_hz) for r in rows)
    return Tier(REVIEW_TIER, tuple(items))


def revision(case: Case) -> dict[str, Any]:
    """For staleness. An edit to a tier that no measure reads changes neither."""
    used = [sample.recording_id for sample in samples.current_samples(case)]
    reviews = TokenReview.objects.filter(recording__case=case)
    counted = sorted(forms.case_counts(case).items())
    heard = digest([[pk, each.counts] for pk, each in counted])
    withdrawn = RatingTable.objects.filter(
        corpus__in=case.populations.values("corpus"),
        kind=RatingTable.Kind.COUNTS,
        state=RatingTable.State.WITHDRAWN,
    )
    return {
        "transcripts": digest(repr(sorted(_marked_up(used).items()))),
        "tokens": [reviews.count(), heard, *withdrawn.values_list("pk", flat=True)],
    }


def _marked_up(recording_ids: Sequence[int]) -> dict[int, list[Tier]]:
    rows = Markup.objects.filter(recording__in=recording_ids)
    newest = dict(rows.values_list("recording_id", "pk"))
    found: dict[int, list[Tier]] = defaultdict(list)
    for pk, tiers in rows.filter(pk__in=newest.values()).values_list("recording_id", "tiers"):
        if wanted := list(_measurable(tiers)):
            found[pk] = wanted
    return found


def _measurable(tiers: Iterable[StoredTier]) -> Iterable[Tier]:
    """Notes are the analyst's own words, and must never be aligned as the speaker's."""
    for stored in tiers:
        tier, kind = as_tier(stored), stored["kind"]
        segmented = tier.items and (PHONE_TIER.search(tier.name) or WORD_TIER.search(tier.name))
        if kind == Markup.Kind.NOTE and (segmented or COUNT_TIER.fullmatch(tier.name)):
            yield tier
        elif kind == Markup.Kind.TRANSCRIPT and tier.items:
            yield (
                tier if segmented and not _has_sentences(tier) else replace(tier, name="transcript")
            )


def _has_sentences(tier: Tier) -> bool:
    return sum(len(item.text.split()) > 1 for item in tier.items) > len(tier.items) / 2


def _population_counts(population: Population) -> Iterable[tuple[int, list[Tier]]]:
    recordings, sessions = {}, defaultdict(list)
    for entry in population.entries.select_related("speaker", "recording"):
        recordings[entry.recording_id] = entry.recording
        sessions[entry.speaker.code, entry.session].append(entry.recording_id)
    for heard in reference.counts_from(reference.population_forms(population)):
        if heard.recording_id in recordings:
            yield heard.recording_id, _timed(heard, recordings[heard.recording_id])
        elif not heard.recording_id and (files := sessions[heard.speaker, heard.session]):
            yield from zip(files, _untimed(heard, len(files)), strict=True)


def _timed(heard: Counts, recording: Recording) -> list[Tier]:
    tokens, rates = forms.tokens_of(recording), _rates()
    items = {key: [t for t in tokens if t.variable == key] for key in heard.counts}
    return [
        count_tier(key, (Item(t.start_s, t.end_s, t.variant) for t in own), is_rate=key in rates)
        for key, own in items.items()
        if own or not any(heard.counts[key].values())
    ]


def _untimed(heard: Counts, files: int) -> list[list[Tier]]:
    """A session's imported counts, dealt among its files: an excerpt may come from any of them.

    The places are random. Evenly spaced tokens would give every excerpt the session's own shares,
    and the validation would not see how much a few tokens vary.
    """
    # A rate needs the length of the speech, which is not known for each of several files.
    rates = _rates() if heard.speech_s and files == 1 else set()
    each_s = (heard.speech_s or UNTIMED_S) / files
    tiers: list[list[Tier]] = [[] for _ in range(files)]
    for key, counts in heard.counts.items():
        random = Random(digest([heard.speaker, heard.session, key]))
        dealt: list[list[Item]] = [[] for _ in range(files)]
        for variant in sorted(Counter(counts).elements()):
            time_s = round(random.uniform(0, each_s), 3)
            random.choice(dealt).append(Item(time_s, time_s, variant))
        for own, items in zip(tiers, dealt, strict=True):
            own.append(count_tier(key, items, is_rate=key in rates))
    return tiers


def _rates() -> set[str]:
    return {key for key, variable in variables.all_variables().items() if variable.per_minute}
