"""Proposing foils that resemble the suspect, and one another about as much."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analysis.errors import Refusal
from analysis.lineup.samples import usable_stretches
from analysis.long_term import long_term, prepare, shared_band
from analysis.runtime import Runtime
from analysis.search.duplicates import same_speaker_level
from analysis.search.index import best_system, enrol
from analysis.sources import Member, Source
from analysis.spans import total_s

SHORTLIST = 3
# Listeners go by pitch far more than our systems do: 2 semitones weigh as one unit of score.
SEMITONES_A_UNIT = 2


@dataclass(frozen=True)
class Candidate:
    """`too_alike` marks a voice that scores as one speaker does against themselves."""

    speaker: str
    recording: str
    sha256: str
    channel: int | None
    score: float
    f0_hz: float | None
    available_s: float
    too_alike: bool
    proposed: bool


@dataclass(frozen=True)
class Proposal:
    system: str
    suspect_f0_hz: float | None
    suspect_available_s: float
    candidates: list[Candidate]


def propose_foils(
    suspect: Source, members: Sequence[Member], foils: int, seconds: int, runtime: Runtime
) -> Proposal:
    """`members` already fit the description. Each candidate is one recording of another speaker."""

    def available_s(source: Source) -> float:
        return total_s(usable_stretches(long_term(source, runtime).spans))

    if (own_s := available_s(suspect)) < seconds:
        raise Refusal(
            f"The suspect's sample has {own_s:.0f} s of speech, too little for samples of "
            f"{seconds} s. Choose shorter samples."
        )
    members = [member for member in members if member.source.sha256 != suspect.sha256]
    band_hz = shared_band([suspect], [member.source for member in members], runtime)
    index = enrol(members, best_system(runtime), band_hz, runtime)
    scores = index.scores(index.vector(long_term(suspect, runtime))[None])[0]
    level = same_speaker_level(index)
    alike = {m.speaker for m, score in zip(index.members, scores, strict=True) if score >= level}
    best: dict[str, int] = {}
    for row in np.argsort(-scores, kind="stable").tolist():
        member = index.members[row]
        if len(best) == SHORTLIST * foils + len(alike):
            break
        if member.speaker not in best and available_s(member.source) >= seconds:
            best[member.speaker] = row
    if len(best) < foils:
        raise Refusal(
            f"Only {len(best)} of these speakers have a recording with {seconds} s of speech, and "
            f"{foils} foils are needed. Widen the criteria or choose shorter samples."
        )
    rows = list(best.values())
    sources = [suspect, *(index.members[row].source for row in rows)]
    prepare(sources, ["pitch"], band_hz, runtime)
    f0_hz = np.array([long_term(source, runtime).measure("pitch", band_hz) for source in sources])
    semitones = 12 * np.log2(f0_hz)
    likeness = np.vstack([scores[rows], index.scores(index.vectors[rows])[:, rows]])
    # One person under two names must not be two foils.
    likeness[likeness >= level] = -np.inf
    likeness -= np.nan_to_num(np.abs(semitones[:, None] - semitones[1:])) / SEMITONES_A_UNIT
    chosen = choose(likeness, np.array([speaker not in alike for speaker in best]), foils)
    pitches = [float(hz) if np.isfinite(hz) else None for hz in f0_hz]
    candidates = [
        Candidate(
            speaker,
            source.name,
            source.sha256,
            source.channel,
            float(scores[best[speaker]]),
            pitches[number + 1],
            available_s(source),
            speaker in alike,
            number in chosen,
        )
        for number, (speaker, source) in enumerate(zip(best, sources[1:], strict=True))
    ]
    candidates.sort(key=lambda candidate: not candidate.proposed)
    return Proposal(index.system, pitches[0], own_s, candidates)


def choose(likeness: np.ndarray, allowed: np.ndarray, foils: int) -> list[int]:
    """Row 0 of `likeness` is the suspect against each candidate, and the rest the candidates.

    Each foil is the one most like the whole group so far. Taking the suspect's nearest would
    leave the suspect in the middle, where a witness can find them without remembering anything.
    """
    chosen: list[int] = []
    total = np.where(allowed, likeness[0], -np.inf)
    while len(chosen) < foils and np.isfinite(total).any():
        chosen.append(int(total.argmax()))
        total = total + likeness[chosen[-1] + 1]
        total[chosen] = -np.inf
    return chosen
