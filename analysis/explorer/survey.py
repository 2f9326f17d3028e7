"""One look at a population: its maps, correlations, and the agreement between its measures."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from analysis.errors import Caveat, Refusal
from analysis.explorer.agreement import Agreement, agreements, profile_distances
from analysis.explorer.correlations import MIN_SPEAKERS, Correlation, Measures, correlate
from analysis.explorer.divergence import (
    MAX_SPEAKER_FRAMES,
    mixture_vectors,
    supported_components,
    thinned,
)
from analysis.explorer.speaker_map import SpeakerMap, speaker_map, squared_distances
from analysis.long_term import TELEPHONE_HZ, Band, long_term, prepare, shared_band
from analysis.runtime import Runtime
from analysis.sources import Member, Source

MAX_SPEAKERS = 1000
FORMANTS = ("F1", "F2", "F3", "F4")
TITLES = {
    "vpa": "VPA",
    "formants": "Long-term formants",
    "mfcc": "MFCCs",
    "lpcc": "LPCCs",
    "embedding": "Embedding",
}


@dataclass(frozen=True)
class Speaker:
    """`sha256` is the recording to listen to. `profile` is empty unless they have been rated."""

    name: str
    sha256: str
    recordings: int
    speech_s: float
    formants_hz: dict[str, float | None]
    profile: dict[str, float | None]


@dataclass(frozen=True)
class Survey:
    """`divergences` holds each map's square matrix, in the order of `speakers`."""

    speakers: list[Speaker]
    visitors: list[Speaker]
    band_hz: Band
    components: int
    maps: list[SpeakerMap]
    divergences: dict[str, list[list[float]]]
    correlations: list[Correlation]
    agreements: list[Agreement]
    left_out: list[str]
    caveats: list[Caveat]


def survey(
    members: Sequence[Member],
    profiles: Measures,
    exhibits: Mapping[str, Source],
    components: int,
    runtime: Runtime,
) -> Survey:
    """`profiles` holds the VPA degrees of those speakers who have been rated."""
    _require_speakers(len({member.speaker for member in members}))
    sources = [member.source for member in members]
    band_hz = shared_band(list(exhibits.values()), sources, runtime)
    mapped = ["mfcc", "lpcc", *(["embedding"] if runtime.speaker_model else [])]
    problems = prepare(sources, [*mapped, "formants"], band_hz, runtime)
    usable = defaultdict(list)
    for member, problem in zip(members, problems, strict=True):
        if not problem:
            usable[member.speaker].append(member.source)
    _require_speakers(count := len(usable))
    names = sorted(usable)
    groups = [sorted(usable[name], key=lambda source: source.sha256) for name in names]
    groups += [[source] for source in exhibits.values()]

    def measured(measure: str, group: list[Source]) -> np.ndarray:
        return np.vstack([long_term(source, runtime).measure(measure, band_hz) for source in group])

    people = [
        Speaker(
            name,
            group[0].sha256,
            len(group),
            sum(long_term(source, runtime).speech_s for source in group),
            _formant_means(measured("formants", group)),
            dict(profiles.get(name, {})) if row < count else {},
        )
        for row, (name, group) in enumerate(zip([*names, *exhibits], groups, strict=True))
    ]
    formants = {speaker.name: speaker.formants_hz for speaker in people[:count]}
    distances = {
        "vpa": profile_distances(profiles, names, standardise=False),
        "formants": profile_distances(formants, names, standardise=True),
    }
    maps, used = [], components
    for measure in mapped:
        if measure == "embedding":
            vectors = np.array([measured(measure, group).mean(axis=0) for group in groups])
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        else:
            frames = [thinned(measured(measure, group), MAX_SPEAKER_FRAMES) for group in groups]
            used = supported_components(frames[:count], components)
            stage = f"Fitting mixtures to the {TITLES[measure]}"
            vectors = mixture_vectors(frames[:count], frames[count:], used, runtime, stage)
        rows = squared_distances(vectors, vectors[:count])
        np.fill_diagonal(rows, 0)
        distances[measure] = rows[:count]
        visitors = dict(zip(exhibits, rows[count:], strict=True))
        maps.append(speaker_map(measure, names, rows[:count], visitors))
    runtime.progress("Comparing the measures", 0.0)
    return Survey(
        people[:count],
        people[count:],
        band_hz,
        used,
        maps,
        {measure: distances[measure].round(4).tolist() for measure in mapped},
        correlate(formants, profiles),
        agreements(distances),
        [problem for problem in problems if problem],
        _caveats(members, people[:count], bool(exhibits), band_hz, used < components),
    )


def _require_speakers(count: int) -> None:
    if not MIN_SPEAKERS <= count <= MAX_SPEAKERS:
        raise Refusal(
            f"The explorer takes {MIN_SPEAKERS} to {MAX_SPEAKERS:,} speakers with usable speech, "
            f"and this population has {count:,}. Change its criteria."
        )


def _formant_means(recordings_hz: np.ndarray) -> dict[str, float | None]:
    found = [column[np.isfinite(column)] for column in recordings_hz.T]
    return {
        name: float(hz.mean()) if len(hz) else None
        for name, hz in zip(FORMANTS, found, strict=True)
    }


def _caveats(
    members: Sequence[Member], speakers: list[Speaker], exhibits: bool, band_hz: Band, reduced: bool
) -> list[Caveat]:
    speech_s = np.array([speaker.speech_s for speaker in speakers])
    short = [s.name for s in speakers if s.speech_s < min(np.median(speech_s), 240) / 3]
    applicable = {
        "exhibits": exhibits
        and "The case's samples are placed as they were recorded. Their channel and length move "
        "them too, so their places are no evidence of who is speaking.",
        "telephone_band": band_hz == TELEPHONE_HZ
        and "Some of the audio has only the telephone band, so all of it is mapped in that band.",
        "mixed_sexes": len({member.metadata.get("sex") for member in members} - {None, ""}) > 1
        and "The population has both sexes. That difference dominates the maps and can produce "
        "correlations by itself: explore each sex separately.",
        "components": reduced
        and "There is too little speech for so many mixture components, so fewer were used.",
        "short": bool(short)
        and f"Far less speech than the others, which makes a place unsure: {', '.join(short)}.",
    }
    return [Caveat(code, text) for code, text in applicable.items() if text]
