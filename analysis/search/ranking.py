"""Identification among N: every speaker of a corpus, in order of likeness to a sample."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analysis.criteria import select
from analysis.errors import Caveat, Refusal
from analysis.long_term import Band, long_term, shared_band
from analysis.runtime import Runtime
from analysis.search.index import Index, best_system, enrol
from analysis.sources import Member, Source

LEAD = Caveat(
    "lead",
    "This ranking is a lead, not evidence. Somebody always comes first, even when the speaker is "
    "not in the corpus, and the larger the corpus, the more alike the nearest stranger will be.",
)
SHORT_S = 10


@dataclass(frozen=True)
class Lead:
    """`score` is the mean over the speaker's recordings, of which `sha256` scored highest."""

    rank: int
    speaker: str
    score: float
    recordings: int
    recording: str
    sha256: str


@dataclass(frozen=True)
class Ranking:
    system: str
    band_hz: Band
    recordings: int
    speech_s: float
    leads: list[Lead]
    left_out: list[str]
    caveats: list[Caveat]


def search(
    sample: Source, members: Sequence[Member], runtime: Runtime, where: Sequence[str] = ()
) -> Ranking:
    """The whole corpus is enrolled, once; `where` only narrows who is listed."""
    band_hz = shared_band([sample], [member.source for member in members], runtime)
    return rank(sample, enrol(members, best_system(runtime), band_hz, runtime), runtime, where)


def rank(sample: Source, index: Index, runtime: Runtime, where: Sequence[str] = ()) -> Ranking:
    recording = long_term(sample, runtime)
    scores = index.scores(index.vector(recording)[None])[0]
    members = index.members
    if where:
        wanted = {id(member) for member in select(members, where)}
        rows = [row for row, member in enumerate(members) if id(member) in wanted]
        members, scores = [members[row] for row in rows], scores[rows]
        if not members:
            raise Refusal("No usable recording in the corpus meets these criteria. Widen them.")
    names, owners, counts = np.unique(
        [member.speaker for member in members], return_inverse=True, return_counts=True
    )
    means = np.bincount(owners, scores) / counts
    best_rows = np.lexsort((scores, owners))[counts.cumsum() - 1]
    leads = []
    for place, owner in enumerate(np.argsort(-means, kind="stable").tolist(), 1):
        best = members[best_rows[owner]].source
        score, count = float(means[owner]), int(counts[owner])
        leads.append(Lead(place, str(names[owner]), score, count, best.name, best.sha256))
    caveats = [LEAD]
    if recording.speech_s < SHORT_S:
        text = f"The sample has only {recording.speech_s:.0f} s of speech, so the order is unsure."
        caveats.append(Caveat("short", text))
    if any(member.source.sha256 == sample.sha256 for member in members):
        text = "The sample's own file is in the corpus, and will find itself."
        caveats.append(Caveat("same_audio", text))
    return Ranking(
        index.system,
        index.band_hz,
        len(members),
        recording.speech_s,
        leads,
        index.left_out,
        caveats,
    )
