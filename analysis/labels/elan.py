"""ELAN annotation files (EAF 2 and 3), on the timeline of the audio."""

from collections import defaultdict
from itertools import pairwise
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from analysis.labels.tiers import BadLine, Item, Tier, checked_item, seconds
from analysis.spans import Span


def parse_elan(raw: bytes) -> list[Tier]:
    try:
        root = ElementTree.fromstring(raw)
    except ParseError as error:
        raise BadLine(error.position[0], "the XML is broken or cut off") from error
    except (DefusedXmlException, LookupError, ValueError) as error:
        raise BadLine(1, "the XML declares entities or an encoding that ELAN does not") from error
    if root.tag != "ANNOTATION_DOCUMENT":
        raise BadLine(1, "this XML is not an ELAN document")
    return _Document(root, raw).tiers()


class _Document:
    def __init__(self, root: Element, raw: bytes) -> None:
        self.root, self.raw = root, raw
        media = root.findall("HEADER/MEDIA_DESCRIPTOR")
        media.sort(key=lambda file: not file.get("MIME_TYPE", "").startswith("audio"))
        origin_ms = self._number(media[0].get("TIME_ORIGIN", "0")) if media else 0
        self.times_s = {
            slot.get("TIME_SLOT_ID"): (self._number(value) + origin_ms) / 1000
            for slot in root.iter("TIME_SLOT")
            if (value := slot.get("TIME_VALUE"))
        }
        self.spans: dict[str | None, Span] = {}

    def tiers(self) -> list[Tier]:
        tiers = self.root.findall("TIER")
        # A tier may come before the one it depends on, so go round until nothing more resolves.
        waiting = tiers
        while waiting:
            unresolved = [tier for tier in waiting if not self._resolve(tier)]
            if len(unresolved) == len(waiting):
                lost = next(a for a in _annotations(waiting[0]) if _id(a) not in self.spans)
                raise BadLine(self._line(_id(lost)), "an annotation refers to something missing")
            waiting = unresolved
        return [
            Tier(tier.get("TIER_ID", ""), tuple(sorted(map(self._item, _annotations(tier)))))
            for tier in tiers
        ]

    def _resolve(self, tier: Element) -> bool:
        aligned = tier.findall("ANNOTATION/ALIGNABLE_ANNOTATION")
        slots = [(a.get("TIME_SLOT_REF1"), a.get("TIME_SLOT_REF2")) for a in aligned]
        self._spread_unaligned(dict(slots))
        for annotation, (first, last) in zip(aligned, slots, strict=True):
            if first in self.times_s and last in self.times_s:
                self.spans[_id(annotation)] = Span(self.times_s[first], self.times_s[last])
        children = defaultdict(list)
        for annotation in tier.iterfind("ANNOTATION/REF_ANNOTATION"):
            children[annotation.get("ANNOTATION_REF")].append(annotation)
        for parent, parts in children.items():
            if parent in self.spans:
                times_s = _evenly(self.spans[parent], len(parts))
                for part, span in zip(parts, pairwise(times_s), strict=True):
                    self.spans[_id(part)] = Span(*span)
        return all(_id(annotation) in self.spans for annotation in _annotations(tier))

    def _spread_unaligned(self, following: dict[str | None, str | None]) -> None:
        """Slots with no time lie evenly between their timed neighbours, as ELAN draws them."""
        for start in [slot for slot in following if slot in self.times_s]:
            chain = [start, following.pop(start)]
            while chain[-1] not in self.times_s and chain[-1] in following:
                chain.append(following.pop(chain[-1]))
            if chain[-1] in self.times_s:
                span = Span(self.times_s[start], self.times_s[chain[-1]])
                self.times_s.update(zip(chain, _evenly(span, len(chain) - 1), strict=True))

    def _item(self, annotation: Element) -> Item:
        span = self.spans[_id(annotation)]
        line = self._line(_id(annotation)) if span.duration_s < 0 else 0
        return checked_item(*span, annotation.findtext("ANNOTATION_VALUE") or "", line)

    def _number(self, text: str) -> float:
        return int(text) if text.isdecimal() and len(text) < 15 else seconds(text, self._line(text))

    def _line(self, value: str | None) -> int:
        return self.raw.count(b"\n", 0, max(0, self.raw.find(f'"{value}"'.encode()))) + 1


def _annotations(tier: Element) -> list[Element]:
    return tier.findall("ANNOTATION/*")


def _id(annotation: Element) -> str | None:
    return annotation.get("ANNOTATION_ID")


def _evenly(span: Span, parts: int) -> list[float]:
    return [span.start_s + span.duration_s * part / parts for part in range(parts)] + [span.end_s]
