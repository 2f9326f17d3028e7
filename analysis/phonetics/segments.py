"""Words and phones in time, from the tiers of an annotation or from forced alignment."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

from analysis.labels.tiers import Item, Tier
from analysis.phonetics.symbols import in_ipa, is_silence
from analysis.spans import Span, intersect, merge, total_s

WORDS_TIER, PHONES_TIER = "aligned words", "aligned phones"
PHONE_TIER = re.compile(r"phon(?!at)|segment|\bmau\b|vowel", re.IGNORECASE)
WORD_TIER = re.compile(r"word|\bort\b", re.IGNORECASE)
TRANSCRIPT_TIER = re.compile(r"transcri|utterance|sentence|orthogra|\btext\b", re.IGNORECASE)
NOTE_TIER = re.compile(r"note|comment|translat|gloss", re.IGNORECASE)
FILLERS = {
    "uh": "uh", "er": "uh", "eh": "uh", "äh": "uh", "euh": "uh", "uhh": "uh",
    "um": "um", "erm": "um", "ehm": "um", "ähm": "um", "uhm": "um", "umm": "um",
}  # fmt: skip


class Segment(NamedTuple):
    """A word, or a phone in IPA with the word that it is part of and that word's number."""

    start_s: float
    end_s: float
    text: str
    word: str = ""
    word_index: int = -1

    @property
    def span(self) -> Span:
        return Span(self.start_s, self.end_s)


@dataclass(frozen=True)
class Segments:
    """In time order, without silences. `aligned` if the phones came from our own aligner."""

    words: tuple[Segment, ...] = ()
    phones: tuple[Segment, ...] = ()
    aligned: bool = False

    @property
    def fillers(self) -> list[Segment]:
        """The filled pauses. Some languages have "er" or "um" as an ordinary word."""
        spoken = {word.text for word in self.words}
        foreign = {"und", "ich", "het", "een", "não", "og"} & spoken
        names = FILLERS.keys() - {"er", "um"} if foreign and "the" not in spoken else FILLERS.keys()
        return [word for word in self.words if word.text in names]


class Timeline:
    """Between a file's times and those of its stretches once they are cut out and joined."""

    def __init__(self, spans: Sequence[Span], duration_s: float) -> None:
        self.spans = merge(spans) or [Span(0.0, duration_s)]
        self.offsets_s = [0.0, *accumulate(span.duration_s for span in self.spans)]
        self.duration_s = duration_s

    @property
    def stretches(self) -> list[Span]:
        """In joined time."""
        edges_s = [min(edge_s, self.duration_s) for edge_s in (*self.offsets_s, float("inf"))]
        return [Span(a, b) for a, b in pairwise(edges_s) if b > a + 1e-3]

    def joined(self, start_s: float, end_s: float) -> Span | None:
        """None unless the whole of it lies in one stretch."""
        index = bisect_right(self.spans, (start_s + 1e-3, float("inf"))) - 1
        if index < 0 or end_s > self.spans[index].end_s + 1e-3:
            return None
        shift_s = self.offsets_s[index] - self.spans[index].start_s
        inside = end_s + shift_s <= self.duration_s + 1e-3
        return Span(max(0.0, start_s + shift_s), end_s + shift_s) if inside else None

    def in_file(self, span: Span) -> Span:
        index = min(bisect_right(self.offsets_s, sum(span) / 2), len(self.spans)) - 1
        shift_s = self.spans[index].start_s - self.offsets_s[index]
        return Span(round(span.start_s + shift_s, 4), round(span.end_s + shift_s, 4))

    def retime(self, segments: Segments) -> Segments:
        def kept(part: Sequence[Segment]) -> tuple[Segment, ...]:
            placed = ((self.joined(*segment.span), segment) for segment in part)
            return tuple(segment._replace(**span._asdict()) for span, segment in placed if span)

        return Segments(kept(segments.words), kept(segments.phones), segments.aligned)


def segments_from_tiers(tiers: Sequence[Tier], spans: Sequence[Span] = ()) -> Segments:
    """Tiers are known by name. Of several speakers' tiers, the one that best covers `spans`."""
    aligned = [tier for tier in tiers if tier.name in (WORDS_TIER, PHONES_TIER)]
    tiers = aligned or tiers
    word_items = _spoken([tier for tier in tiers if WORD_TIER.search(tier.name)], spans)
    words = [
        Segment(item.start_s, item.end_s, " ".join(words_in(item.text)), word_index=index)
        for index, item in enumerate(word_items)
    ]
    phone_tiers = [tier for tier in tiers if PHONE_TIER.search(tier.name)]
    items = _spoken([tier for tier in phone_tiers if not TRANSCRIPT_TIER.match(tier.name)], spans)
    ipa = in_ipa(item.text.strip() for item in items)
    starts_s = [word.start_s for word in words]
    phones = []
    for item in items:
        middle_s = (item.start_s + item.end_s) / 2
        index = bisect_right(starts_s, middle_s) - 1
        word = (words[index].text, index) if index >= 0 and middle_s < words[index].end_s else ()
        phones.append(Segment(item.start_s, item.end_s, ipa[item.text.strip()], *word))
    return Segments(tuple(words), tuple(phones), bool(aligned))


def utterances_from_tiers(tiers: Sequence[Tier], spans: Sequence[Span] = ()) -> list[Segment]:
    """A transcript: a tier so named or made of sentences, or else the words, run together."""
    chosen = [tier for tier in tiers if TRANSCRIPT_TIER.search(tier.name)]
    items = _spoken(chosen, spans) or _spoken([tier for tier in tiers if _has_prose(tier)], spans)
    gap_s = -1.0
    if not items:
        items, gap_s = _spoken([tier for tier in tiers if WORD_TIER.search(tier.name)], spans), 0.15
    utterances: list[Segment] = []
    for item in items:
        last = utterances[-1] if utterances else None
        if last and gap_s > 0 and item.start_s - last.end_s < gap_s:
            utterances[-1] = Segment(last.start_s, item.end_s, f"{last.text} {item.text}")
        else:
            utterances.append(Segment(item.start_s, item.end_s, item.text))
    return [part for part in utterances if not spans or intersect([part.span], spans)]


def words_in(text: str) -> list[str]:
    """Lower case, without punctuation or a transcriber's remarks in brackets."""
    spoken = re.sub(r"\[[^\[\]]*\]|<[^<>]*>|\{[^{}]*\}|\([^()]*\)", " ", text.replace("’", "'"))
    return re.findall(r"[£$€]?\w+(?:(?:'|(?<=\d)[.,:](?=\d))\w+)*%?", spoken.lower())


def is_transcript(tier: Tier) -> bool:
    return bool(TRANSCRIPT_TIER.search(tier.name)) or _has_prose(tier)


def _has_prose(tier: Tier) -> bool:
    lengths = [len(item.text.split()) for item in tier.items if item.text.strip()]
    return not NOTE_TIER.search(tier.name) and sum(lengths) >= 3 * len(lengths) > 0


def _spoken(tiers: Sequence[Tier], spans: Sequence[Span]) -> list[Item]:
    def covered_s(items: list[Item]) -> float:
        own = [Span(item.start_s, item.end_s) for item in items]
        return total_s(intersect(own, spans) if spans else own)

    options = [
        [item for item in tier.items if item.end_s > item.start_s and not is_silence(item.text)]
        for tier in tiers
    ]
    return sorted(max(options, key=covered_s, default=[]), key=lambda item: item.start_s)
