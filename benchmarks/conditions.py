"""How well conditions are estimated, and how close simulated recordings come to degraded ones.

usage: python -m benchmarks.conditions [--channels NAME...] [--folder DIR]

For each made-up channel, half of one sex's speakers are degraded by `benchmarks.channels` and
saved as plain WAV; the other half are the population. Recipes are estimated from all the
exhibits together and from the first alone, and applied to the exhibits' own clean speech.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile

from analysis.audio.decode import read
from analysis.audio.sound import Sound
from analysis.cache import FeatureCache
from analysis.calibration import calibrate
from analysis.conditions.estimation import propose
from analysis.conditions.fairness import check_simulation
from analysis.conditions.recipe import Recipe
from analysis.conditions.simulation import simulate
from analysis.criteria import select
from analysis.features.embedding import embed
from analysis.manifest import read_manifest
from analysis.metrics import cllr
from analysis.runtime import Runtime
from analysis.sources import Member, Source
from analysis.spans import Span
from benchmarks.channels import CHANNELS, RATE_HZ, degrade, room_figures, room_response
from benchmarks.commands import SHARED

MODEL = SHARED / "models" / "campplus-zh-en"
TESTED, EXHIBIT_S, EMBEDDED_S, ROOM_PLACES, BABBLERS, CHECKED = 20, 14, 6, 4, 6, 8
MOST_CALIBRATION_LOSS = 0.08


def sessions(members: list[Member], sex: str) -> list[list[Source]]:
    chosen = select(members, [f"sex={sex}"])
    speakers = sorted({member.speaker for member in chosen})
    return [[m.source for m in chosen if m.speaker == speaker] for speaker in speakers]


def opening(source: Source) -> np.ndarray:
    return read(replace(source, spans=(Span(0, EXHIBIT_S),)), RATE_HZ).samples


def embeddings(recordings: list[np.ndarray]) -> np.ndarray:
    return np.array([embed(x[: EMBEDDED_S * RATE_HZ], RATE_HZ, MODEL) for x in recordings])


def offset(true: np.ndarray, stand_in: np.ndarray) -> float:
    """The length of the mean difference between paired embeddings, less its sampling noise."""
    differences = true - stand_in
    products = differences @ differences.T
    return float(np.sqrt(max(0, products[~np.eye(len(true), dtype=bool)].mean())))


def cllr_if_calibrated_on(stand_in: np.ndarray, true: np.ndarray, known: np.ndarray) -> float:
    """The true trials' Cllr, when the mean and the calibration come from the stand-ins."""

    def scores(questioned: np.ndarray) -> np.ndarray:
        centred = questioned - stand_in.mean(axis=0), known - known.mean(axis=0)
        left, right = (rows / np.linalg.norm(rows, axis=1, keepdims=True) for rows in centred)
        return (left @ right.T).ravel()

    speakers = np.indices((len(true), len(true))).reshape(2, -1).T
    same = speakers[:, 0] == speakers[:, 1]
    return cllr(calibrate(scores(stand_in), same, speakers).apply(scores(true)), same)


def room_words(recipe: Recipe) -> str:
    return f"{recipe.room.rt60_s:.2f} s {recipe.room.drr_db:+.0f} dB" if recipe.room else "none"


def make_exhibits(
    name: str, clean: list[np.ndarray], babblers: list[np.ndarray], folder: Path
) -> list[Source]:
    channel, rng = CHANNELS[name], np.random.default_rng(list(CHANNELS).index(name) + 100)
    places = [room_response(channel.room, rng) for _ in range(ROOM_PLACES) if channel.room]
    room = "none"
    if places:
        room = "{:.2f} s {:+.0f} dB".format(*np.mean([room_figures(x) for x in places], axis=0))
    print(
        f"{name}: room {room}, band {channel.band_hz}, {channel.noise} at {channel.snr_db} dB "
        f"before the filter, {channel.codec}"
    )
    exhibits = []
    for index, speech in enumerate(clean):
        place = places[index % ROOM_PLACES] if places else None
        path = folder / f"{name}-{index}.wav"
        soundfile.write(path, degrade(speech, channel, rng, babblers, place), channel.rate_hz)
        exhibits.append(Source.of(path))
    return exhibits


def run_sex(
    names: list[str], sex: str, members: list[Member], folder: Path, warned: dict[bool, list[bool]]
) -> list[list[float]]:
    """For each channel, the offsets and then the calibration losses: clean, one exhibit, all."""
    runtime, speakers = Runtime(FeatureCache(folder / "features")), sessions(members, sex)
    tested, population = speakers[-TESTED:], [each[0] for each in speakers[:-TESTED]]
    clean = [opening(each[1]) for each in tested]
    babblers = [opening(each[0]) for each in sessions(members, "MF"[sex == "M"])[:BABBLERS]]
    known, unsimulated = embeddings([opening(each[0]) for each in tested]), embeddings(clean)
    figures, cases = [], {}
    for name in names:
        exhibits = make_exhibits(name, clean, babblers, folder)
        true = embeddings([read(exhibit, RATE_HZ).samples for exhibit in exhibits])
        stand_ins = [unsimulated]
        for label, given in (("one exhibit", exhibits[:1]), ("all", exhibits)):
            recipe = propose(given, population, runtime)
            codecs = [codec.name for codec in recipe.codecs]
            snr_db = recipe.noise and recipe.noise.snr_db
            print(f"  from {label}: {room_words(recipe)}, {recipe.band_hz}, {snr_db} dB, {codecs}")
            sounds = [Sound(x[: (EMBEDDED_S + 2) * RATE_HZ], RATE_HZ) for x in clean]
            simulated = [simulate(x, recipe, i, runtime.cache) for i, x in enumerate(sounds)]
            stand_ins.append(embeddings([sound.samples for sound in simulated]))
        ideal = cllr_if_calibrated_on(true, true, known)
        offsets = [offset(true, each) for each in stand_ins]
        losses = [cllr_if_calibrated_on(each, true, known) - ideal for each in stand_ins]
        print(f"  offsets {np.round(offsets, 2)}; Cllr {ideal:.2f} plus {np.round(losses, 3)}")
        figures.append(offsets + losses)
        cases[name] = exhibits[:CHECKED], recipe
    for name, (exhibits, _) in cases.items():
        for other, (_, recipe) in cases.items():
            checks = [check_simulation(each, recipe, population, runtime) for each in exhibits]
            warned[name == other] += [bool(check.caveats) for check in checks]
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--channels", nargs="+", choices=CHANNELS, default=list(CHANNELS))
    parser.add_argument("--folder", type=Path, help="keep the exhibits and features here")
    options = parser.parse_args()
    members = read_manifest(SHARED / "speech" / "manifest.csv").checked()
    warned: dict[bool, list[bool]] = {True: [], False: []}
    figures = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.folder or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for sex, names in (("F", options.channels[::2]), ("M", options.channels[1::2])):
            figures += run_sex(names, sex, members, folder, warned) if names else []
    offsets, losses = np.mean(figures, axis=0).reshape(2, 3)
    for label, distance, loss in zip(
        ("Unsimulated", "From one exhibit", "From all"), offsets, losses, strict=True
    ):
        target = "" if label == "Unsimulated" else f" (target: at most {MOST_CALIBRATION_LOSS})"
        print(f"{label}: mean offset {distance:.2f}, Cllr lost {loss:.3f}{target}")
    for own, whose in ((True, "their own"), (False, "another")):
        print(
            f"Warnings against {whose} channel's recipe: {sum(warned[own])} of {len(warned[own])}"
        )
    raise SystemExit(0 if max(losses[1:]) <= MOST_CALIBRATION_LOSS else 1)


if __name__ == "__main__":
    main()
