"""From the analyst's marks to turns: who spoke when, how far away and in what voice."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from analysis.errors import Refusal
from analysis.sources import Source
from analysis.spans import Span, intersect, merge, subtract, total_s

Distance = Literal["near", "far"]
Effort = Literal["normal", "shouted", "whispered"]

DISTANCES: tuple[Distance, ...] = ("near", "far")
MAX_CANDIDATES = 6
MAX_DISPUTED = 200
MAX_DISPUTED_S = 120
SLIVER_S = 0.1
TURN_GAP_S = 0.5
SHORT_TURN_S = 3.0
MOSTLY = 0.8


@dataclass(frozen=True)
class Marks:
    """One recording's marks. Speech is near and in a normal voice unless marked otherwise."""

    source: Source
    candidates: Mapping[str, Sequence[Span]]
    disputed: Sequence[Span] = ()
    far: Sequence[Span] = ()
    unknown_distance: Sequence[Span] = ()
    shouted: Sequence[Span] = ()
    whispered: Sequence[Span] = ()


@dataclass(frozen=True)
class Turn:
    """`distance` is None where it is not known, which only a disputed stretch may be."""

    source: Source
    distance: Distance | None
    effort: Effort

    @property
    def duration_s(self) -> float:
        return total_s(self.source.spans)


@dataclass(frozen=True)
class Scene:
    candidates: dict[str, list[Turn]]
    disputed: list[Turn]


def arrange(recordings: Sequence[Marks]) -> Scene:
    """Disputed speech and speech marked for two people are never a candidate's own."""
    names = list(dict.fromkeys(name for marks in recordings for name in marks.candidates))
    if not 2 <= len(names) <= MAX_CANDIDATES:
        raise Refusal(f"Name from 2 to {MAX_CANDIDATES} candidates, not {len(names)}.")
    if len({(m.source.sha256, m.source.channel or 0) for m in recordings}) < len(recordings):
        raise Refusal("The same recording is given twice. Give each one once.")
    scene = Scene(
        {name: [turn for marks in recordings for turn in _turns(marks, name)] for name in names},
        [_disputed(marks, span) for marks in recordings for span in sorted(set(marks.disputed))],
    )
    for name, turns in scene.candidates.items():
        if not turns:
            raise Refusal(
                f"{name} has no speech of their own: none is marked, or all of it is also marked "
                "as disputed or as someone else's. Mark stretches that only they speak in."
            )
    if not 1 <= len(scene.disputed) <= MAX_DISPUTED:
        raise Refusal(
            f"Mark from 1 to {MAX_DISPUTED} disputed stretches, not {len(scene.disputed)}."
        )
    if max(turn.duration_s for turn in scene.disputed) > MAX_DISPUTED_S:
        raise Refusal(f"A disputed stretch is over {MAX_DISPUTED_S} s long. Mark it turn by turn.")
    for marks in recordings:
        _check_far_marks(marks)
    return scene


def _check_far_marks(marks: Marks) -> None:
    """Far speech that was never given to a candidate would be dropped without a word."""
    spoken = [span for spans in (*marks.candidates.values(), marks.disputed) for span in spans]
    if marks.far and total_s(intersect(marks.far, spoken)) < SLIVER_S:
        raise Refusal(
            f"The far stretches of {marks.source.name} are nobody's speech. Give them to a "
            "candidate as well: on the command line, repeat their label after --a or --b."
        )


def _turns(marks: Marks, name: str) -> Iterator[Turn]:
    others = [span for other, spans in marks.candidates.items() if other != name for span in spans]
    unusable = [*others, *marks.disputed, *marks.unknown_distance]
    own = subtract(marks.candidates.get(name, ()), unusable)
    voices: dict[Effort, list[Span]] = {
        "normal": subtract(own, [*marks.shouted, *marks.whispered]),
        "shouted": intersect(own, subtract(marks.shouted, marks.whispered)),
        "whispered": intersect(own, subtract(marks.whispered, marks.shouted)),
    }
    for effort, spans in voices.items():
        places: dict[Distance, list[Span]] = {
            "near": subtract(spans, marks.far),
            "far": intersect(spans, marks.far),
        }
        for distance, stretches in places.items():
            for group in _grouped(stretches):
                yield Turn(replace(marks.source, spans=tuple(group)), distance, effort)


def _grouped(spans: Sequence[Span]) -> list[list[Span]]:
    """Words or phrases marked one by one, joined into turns."""
    groups: list[list[Span]] = []
    for span in merge(spans):
        if span.duration_s < SLIVER_S:
            continue
        close = groups and span.start_s - groups[-1][-1].end_s <= TURN_GAP_S
        if close and total_s(groups[-1]) < SHORT_TURN_S:
            groups[-1].append(span)
        else:
            groups.append([span])
    return groups


def _disputed(marks: Marks, span: Span) -> Turn:
    def share(spans: Sequence[Span]) -> float:
        return total_s(intersect([span], spans)) / span.duration_s

    distance: Distance | None = "far" if share(marks.far) >= MOSTLY else "near"
    if share(marks.unknown_distance) > 1 - MOSTLY or 1 - MOSTLY < share(marks.far) < MOSTLY:
        distance = None
    effort: Effort = "normal"
    if share(marks.shouted) >= 0.5:
        effort = "shouted"
    elif share(marks.whispered) >= 0.5:
        effort = "whispered"
    return Turn(replace(marks.source, spans=(span,)), distance, effort)
