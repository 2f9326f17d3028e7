"""A corpus as one matrix of unit vectors, so that a search is one product."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from analysis import long_term
from analysis.cache import Arrays, digest
from analysis.errors import Refusal
from analysis.features.cepstra import deltas
from analysis.features.mixture import Mixture, fit_mixture
from analysis.files import atomic_path
from analysis.long_term import Band, LongTerm
from analysis.runtime import Runtime
from analysis.sources import Member

VERSION = 1
MIN_SPEAKERS = 5
COMPONENTS = 64
BACKGROUND_RECORDINGS = 200
BACKGROUND_FRAMES = 60_000
COHORT = 500
TITLES = {"embedding": "Neural speaker embedding", "mfcc": "MFCC mixture supervector"}


@dataclass(frozen=True)
class Index:
    """Row i of `vectors` is `members[i]`. `left_out` says why any others could not be enrolled."""

    system: str
    band_hz: Band
    members: list[Member]
    left_out: list[str]
    vectors: np.ndarray
    model: Arrays

    def vector(self, recording: LongTerm) -> np.ndarray:
        return _unit(_raw(self.system, self.band_hz, self.model, recording) - self.model["mean"])

    def scores(self, vectors: np.ndarray) -> np.ndarray:
        """(probes, members): cosines in standard deviations above strangers' (S-norm)."""
        cosines = vectors @ self.vectors.T
        usual, spread = _strangers(cosines[:, self.model["cohort"]])
        by_member = (cosines - self.model["usual"]) / self.model["spread"]
        return (by_member + (cosines - usual[:, None]) / spread[:, None]) / 2

    def including(self, member: Member, runtime: Runtime) -> "Index":
        """With one more member, who is scored like the rest but never stored."""
        vector = self.vector(long_term.long_term(member.source, runtime))[None]
        usual, spread = _strangers(vector @ self.vectors[self.model["cohort"]].T)
        model = self.model | {
            "usual": np.r_[self.model["usual"], usual],
            "spread": np.r_[self.model["spread"], spread],
        }
        vectors = np.vstack([self.vectors, vector])
        return replace(self, members=[*self.members, member], vectors=vectors, model=model)


def best_system(runtime: Runtime) -> str:
    return "embedding" if runtime.speaker_model else "mfcc"


def enrol(members: Sequence[Member], system: str, band_hz: Band, runtime: Runtime) -> Index:
    """Built once for these recordings, and read back from the cache afterwards."""
    audio = [(m.source.sha256, m.source.channel, m.source.spans) for m in members]
    key = [VERSION, long_term.measure_key(system, band_hz, runtime.speaker_model), audio]
    path = runtime.cache.folder / "search" / f"{digest(key)}.npz"
    if not path.exists():
        _build(path, members, system, band_hz, runtime)
    with np.load(path, allow_pickle=False) as stored:
        arrays = dict(stored)
    rows = arrays.pop("rows").tolist()
    enrolled = [members[row] for row in rows]
    _require_speakers(enrolled)
    vectors = np.load(path.with_suffix(".npy"), mmap_mode="r")
    return Index(system, band_hz, enrolled, arrays.pop("left_out").tolist(), vectors, arrays)


def _require_speakers(members: Sequence[Member]) -> None:
    if (count := len({member.speaker for member in members})) < MIN_SPEAKERS:
        raise Refusal(
            f"A search needs usable recordings of at least {MIN_SPEAKERS} speakers, and there "
            f"are {count}. Choose a larger corpus."
        )


def _build(
    path: Path, members: Sequence[Member], system: str, band_hz: Band, runtime: Runtime
) -> None:
    _require_speakers(members)
    problems = long_term.prepare([m.source for m in members], [system], band_hz, runtime)
    rows = [row for row, problem in enumerate(problems) if not problem]
    _require_speakers([members[row] for row in rows])
    recordings = [long_term.long_term(members[row].source, runtime) for row in rows]
    by_content = np.argsort([recording.source.sha256 for recording in recordings], kind="stable")
    model: Arrays = {}
    if system != "embedding":
        chosen = by_content[:BACKGROUND_RECORDINGS]
        share = BACKGROUND_FRAMES // len(chosen)
        frames = (_frames(recordings[row].measure(system, band_hz)) for row in chosen)
        pooled = np.vstack([part[:: max(1, len(part) // share)].copy() for part in frames])
        model = fit_mixture(pooled, COMPONENTS)._asdict()
    work = partial(_raw, system, band_hz, model)
    distinct = {recording.source: recording for recording in recordings}
    found = runtime.map(work, list(distinct.values()), stage="Enrolling the recordings")
    by_source = dict(zip(distinct, found, strict=True))
    vectors = np.array([by_source[recording.source] for recording in recordings])
    model["mean"] = vectors.mean(axis=0)
    vectors = _unit(vectors - model["mean"])
    model["cohort"] = by_content[:COHORT]
    model["usual"], model["spread"] = _strangers(vectors @ vectors[model["cohort"]].T)
    with atomic_path(path.with_suffix(".npy")) as partial_path:
        np.save(partial_path, vectors)
    left_out = np.array([problem for problem in problems if problem], str)
    with atomic_path(path) as partial_path:
        np.savez(partial_path, allow_pickle=False, rows=rows, left_out=left_out, **model)


def _raw(system: str, band_hz: Band, model: Arrays, recording: LongTerm) -> np.ndarray:
    measured = recording.measure(system, band_hz)
    if system != "embedding":
        mixture = Mixture(model["weights"], model["means"], model["variances"])
        measured = mixture.supervector(_frames(measured), relevance=8)
    return _unit(measured.astype(np.float32))


def _frames(cepstra: np.ndarray) -> np.ndarray:
    scaled = cepstra.astype(np.float32)
    scaled /= scaled.std(axis=0) + 1e-6
    return np.hstack([scaled, deltas(scaled)])


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12)


def _strangers(cosines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's centre and spread, by quantiles so that the speaker's own few do not count."""
    low, middle, high = np.quantile(cosines, (0.16, 0.5, 0.75), axis=1).astype(np.float32)
    return middle, (high - low) / 1.669 + 1e-6
