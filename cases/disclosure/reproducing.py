"""Verifying a bundle and recomputing its likelihood ratios, with nothing of this installation's
but its program and its speaker model."""

from dataclasses import dataclass, replace
from pathlib import Path

from analysis.archives import extract_zip
from analysis.cache import FeatureCache
from analysis.conditions.recipe import Recipe
from analysis.errors import Refusal
from analysis.runtime import Progress, Runtime
from analysis.sources import Source, file_sha256
from cases import selftest, storage
from cases.disclosure import checking, layout
from cases.disclosure.sources import Absent, Json
from cases.runtime import runtime


@dataclass(frozen=True)
class Recomputed:
    """`basis` is "audio" or "scores"; for scores, `why` says what kept it from being audio."""

    run: int
    question: str
    stored_log10_lr: float | None
    log10_lr: float | None
    agrees: bool
    basis: str
    why: str


@dataclass(frozen=True)
class Reproduction:
    """`sha256` is of the zip, None for a folder. `versions` are those that differ: there, here."""

    reference: str
    synthetic: bool
    sha256: str | None
    files: int
    problems: list[str]
    results: list[Recomputed]
    versions: dict[str, tuple[str, str]]

    @property
    def passed(self) -> bool:
        return not self.problems and all(result.agrees for result in self.results)


def reproduce(place: Path, progress: Progress, *, scores_only: bool = False) -> Reproduction:
    with storage.scratch_folder() as scratch:
        if not place.is_dir():
            extract_zip(place, scratch / "bundle")
        bundle = checking.Unpacked.at(place if place.is_dir() else scratch / "bundle", progress)
        try:
            problems = checking.damage(bundle)
            manifest, here = bundle.manifest, selftest.versions()
            about = manifest["reference"], manifest["synthetic"]
            versions = {
                k: (v, here[k]) for k, v in manifest["versions"].items() if here.get(k, v) != v
            }
        except (KeyError, TypeError, AttributeError) as error:
            raise Refusal(
                "The bundle's manifest or audit events are incomplete. Ask for a new copy."
            ) from error
        # A cache of its own: no feature is taken on trust, and none of the case stays behind.
        empty = Runtime(FeatureCache(scratch / "features"), progress=progress)
        results = [
            result
            for run in ([] if problems else bundle.runs)
            for result in _recompute(bundle, run, empty, scores_only)
        ]
    sha256 = None if place.is_dir() else file_sha256(place)
    return Reproduction(*about, sha256, len(bundle.hashes), problems, results, versions)


def _recompute(
    bundle: checking.Unpacked, run: Json, empty: Runtime, scores_only: bool
) -> list[Recomputed]:
    kind = layout.KINDS[bundle.manifest["kind"]]
    try:
        if scores_only:
            raise Absent("only the scores were asked for")
        if run["population"] and not bundle.manifest["with_population"]:
            raise Absent("the bundle does not hold the population's audio")
        again, why = kind.from_audio(run, bundle.files, _runtime(bundle, run, empty)), ""
    except Absent as absent:
        again, why = [{"log10_lr": each} for each in kind.from_scores(run)], str(absent)
    # Two capped LRs would agree whatever the audio gave, so the value before the cap counts too.
    compared = ("log10_lr",) if why else ("log10_lr", "unbounded_log10_lr")
    return [
        Recomputed(
            run["number"],
            question,
            old["log10_lr"],
            new.get("log10_lr"),
            all(_agree(old[name], new.get(name)) for name in compared),
            "scores" if why else "audio",
            why,
        )
        for (question, old), new in zip(kind.stated(run), again, strict=True)
    ]


def _agree(stored: float | None, again: float | None) -> bool:
    if stored is None or again is None:
        return stored == again
    return abs(stored - again) <= layout.TOLERANCE_LOG10


def _runtime(bundle: checking.Unpacked, run: Json, empty: Runtime) -> Runtime:
    """With the run's own speaker model or none, and the clips that its recipes need."""
    from analysis.conditions.clips import stock
    from analysis.features.embedding import load_model

    wanted = run["model_sha256"]
    ours = replace(runtime(empty.progress, with_model=bool(wanted)), cache=empty.cache)
    if wanted and not (ours.speaker_model and load_model(ours.speaker_model).sha256 == wanted):
        raise Absent(
            f"the run used the speaker model with SHA-256 {wanted}, and FVCLAB_SPEAKER_MODEL "
            "does not name that model"
        )
    files = [Source(path, sha256, path.name) for sha256, path in bundle.files.items()]
    for recipe in map(Recipe.from_json, run["recipes"]):
        if any(clip.sha256 not in bundle.files for clip in recipe.clips):
            raise Absent("its recipe takes noise or a room from a file that is not in the bundle")
        stock(recipe, files, ours.cache)
    return ours
