"""The acoustic measures against outside answers, each beside its target.

The product is never told a speaker's sex or range. The parts:
  f0       laryngograph f0, as recorded and through a telephone band, beside Praat
  vowels   Hillenbrand's corrected formants, beside Praat with the usual ceiling for each sex
  tempo    the share of utterances that align, and the rate without a transcript against theirs
  mvkd     the published likelihood ratios
  systems  Cllr of the f0 and long-term formant systems on EXHIBITS, from make_exhibits.py
  speed    `measure` on ten minutes of speech with phone tiers, in a process of its own
"""

import argparse
import json
import resource
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import parselmouth
import soundfile
from scipy import signal

from analysis.audio.decode import read
from analysis.audio.speech import detect_speech
from analysis.cache import FeatureCache
from analysis.labels.textgrid import textgrid_text
from analysis.labels.tiers import Item, Tier
from analysis.manifest import read_manifest
from analysis.phonetics.annotation import FAILED_TIER, annotated
from analysis.phonetics.exhibits import measure_source
from analysis.phonetics.mvkd import fit_mvkd_to_tokens
from analysis.phonetics.pitch import track_pitch
from analysis.phonetics.rhythm import aligned_rates
from analysis.phonetics.segments import segments_from_tiers, utterances_from_tiers
from analysis.phonetics.tempo import timing
from analysis.sources import Source
from analysis.spans import Span
from analysis.tables import read_table
from benchmarks.accuracy import MANIFESTS
from benchmarks.commands import CORPUS, SHARED, fvclab

REFERENCE = SHARED / "reference"
PARTS = ("f0", "vowels", "tempo", "mvkd", "systems", "speed")
PRAAT_RANGES_HZ = {"rl": (60, 250), "sb": (100, 500)}
BASELINE_CLLR = {"f0": 0.828, "ltfd": 0.917}


def f0(cache: FeatureCache, scratch: Path) -> None:
    for band in ("as recorded", "300-3400 Hz"):
        frames = {(who, by): np.zeros(3) for who in PRAAT_RANGES_HZ for by in ("ours", "Praat")}
        misses = []
        for path in sorted((REFERENCE / "f0").glob("*.wav")):
            samples, rate_hz = soundfile.read(path)
            truth, who = np.loadtxt(path.with_suffix(".f0ref")), path.name[:2]
            if band != "as recorded":
                telephone = signal.butter(4, (300, 3400), "bandpass", fs=rate_hz, output="sos")
                samples = signal.sosfilt(telephone, samples)
            ours = track_pitch(samples, rate_hz)
            praat = parselmouth.Sound(samples, rate_hz).to_pitch(0.01, *PRAAT_RANGES_HZ[who])
            frames[who, "ours"] += _gross(ours.times_s, ours.f0_hz, truth)
            frames[who, "Praat"] += _gross(praat.xs(), praat.selected_array["frequency"], truth)
            soundfile.write(scratch / path.name, samples, rate_hz, subtype="FLOAT")
            values = measure_source(Source.of(scratch / path.name), cache).measures["f0"].values
            misses.append(abs((values["median_hz"] or 0) / np.median(truth[truth > 0]) - 1))
        print(f"  {band}: medians off by {np.mean(misses):.2%} on average, target at most 2%")
        for (who, by), (gross, found, voiced) in frames.items():
            print(
                f"    {'man' if who == 'rl' else 'woman':<6}{by:<6}gross errors {gross / found:.2%}"
                f", on {found / voiced:.0%} of the voiced frames"
            )
    print("  target: gross errors no higher than Praat's")


def _gross(times_s: np.ndarray, f0_hz: np.ndarray, truth: np.ndarray) -> list[int]:
    """Frames off by over 20%, frames voiced in both, and frames voiced in truth."""
    nearest = f0_hz[np.abs(times_s - 0.015 * np.arange(len(truth))[:, None]).argmin(axis=1)]
    both = (nearest > 0) & (truth > 0)
    return [(np.abs(nearest[both] / truth[both] - 1) > 0.2).sum(), both.sum(), (truth > 0).sum()]


def vowels(cache: FeatureCache) -> None:
    rows, percents = read_table(REFERENCE / "vowels" / "expected.csv").rows, (20, 50, 80)
    truth, ours, praat = np.full((3, len(rows), 3, len(percents)), np.nan)
    for index, row in enumerate(rows):
        span = Span(row.number("start_s"), row.number("end_s"))
        source = replace(Source.of(row.path("file")), tiers=(Tier("vowel", (Item(*span, "a"),)),))
        for token in measure_source(source, cache).tokens:
            ours[index] = token.hz[:, [1, 4, 7]]
        ceiling_hz = 5000 if row["sex"] == "M" else 5500
        track = parselmouth.Sound(str(source.path)).to_formant_burg(None, 5, ceiling_hz)
        for n, at in np.ndindex(3, len(percents)):
            time_s = span.start_s + span.duration_s * percents[at] / 100
            praat[index, n, at] = track.get_value_at_time(n + 1, time_s)
            truth[index, n, at] = float(row[f"f{n + 1}_at_{percents[at]}_hz"] or 0) or np.nan
    men = np.array([row["sex"] == "M" for row in rows])
    for name, found in (("ours", ours), ("Praat", praat)):
        errors = np.abs(found - truth)
        each = [np.nanmean(errors[sex, :, 1], axis=0).round().tolist() for sex in (men, ~men)]
        print(
            f"  {name:<6}mean error {np.nanmean(errors):.1f} Hz, {np.isnan(found).sum()} values "
            f"missing; F1-F3 at the midpoint: men {each[0]}, women {each[1]}"
        )
    gain = 1 - np.nanmean(np.abs(ours - truth)) / np.nanmean(np.abs(praat - truth))
    print(f"  {gain:.0%} below Praat's, target at least 20%")


def tempo(cache: FeatureCache) -> None:
    rates, sexes, utterances, failed = [], [], 0, 0
    for member in read_manifest(CORPUS).checked():
        tiers, sound = annotated(member.source, cache).tiers, read(member.source, 16000)
        count = len(utterances_from_tiers(tiers))
        utterances += count
        failed += next((len(tier.items) for tier in tiers if tier.name == FAILED_TIER), count)
        whole, pitch = [Span(0, sound.duration_s)], track_pitch(sound.samples, 16000)
        found = timing(sound.samples, 16000, pitch, detect_speech(sound.samples, 16000), whole)
        aligned = aligned_rates(segments_from_tiers(tiers), whole)
        rates.append(
            [found.tempo["articulation_rate_per_s"], aligned["aligned_articulation_rate_per_s"]]
        )
        sexes.append(member.metadata["sex"])
    table = np.array(rates, float)
    by_sex = [f"{sex} {np.corrcoef(table[np.array(sexes) == sex].T)[0, 1]:.3f}" for sex in "MF"]
    print(f"  {utterances - failed} of {utterances} utterances align, target at least 98%")
    print(
        f"  r = {np.corrcoef(table.T)[0, 1]:.3f} over {len(table)} recordings ({', '.join(by_sex)})"
        f", target at least 0.8; mean ratio {np.mean(table[:, 0] / table[:, 1]):.3f}"
    )


def mvkd() -> None:
    expected = json.loads((REFERENCE / "lr" / "expected.json").read_text())["two_level_glass"]
    rows = read_table(REFERENCE / "lr" / "glass.csv").rows
    values = np.array([[row.number(name.lower()) for name in expected["features"]] for row in rows])
    model = fit_mvkd_to_tokens(values, np.array([row["item"] for row in rows]))
    means = np.array([values[first : first + 6].mean(axis=0) for first in (0, 6, 18)])
    found = np.exp(model.log_lr(means[:1], np.full(1, 6), means[1:], np.full(2, 6)))[0]
    for ours, published in zip(found, expected["published"]["mvkd"], strict=True):
        print(f"  {ours:.9g}, published {published}")


def systems(exhibits: Path, data: Path) -> None:
    costs: dict[str, list[float]] = {name: [] for name in BASELINE_CLLR}
    for manifest in MANIFESTS:
        result = fvclab(data, "validate", exhibits / f"{manifest}.csv", "--systems", *costs)
        for system in result["systems"]:
            costs[system["name"]].append(round(system["cllr"], 3))
    for name, each in costs.items():
        print(f"  {name:<5}{each}, mean {np.mean(each):.3f}, target below {BASELINE_CLLR[name]}")


def speed(cache: FeatureCache, scratch: Path) -> None:
    parts, passed_s = [], 0.0
    items: dict[str, list[Item]] = {"words": [], "phones": []}
    for member in read_manifest(CORPUS).checked():
        segments = segments_from_tiers(annotated(member.source, cache).tiers)
        for name, own in items.items():
            own += [Item(a + passed_s, b + passed_s, t) for a, b, t, *_ in getattr(segments, name)]
        parts.append(read(member.source, 16000).samples)
        if (passed_s := passed_s + len(parts[-1]) / 16000) >= 600:
            break
    soundfile.write(scratch / "long.wav", np.concatenate(parts), 16000)
    tiers = [Tier(name, tuple(own)) for name, own in items.items()]
    (scratch / "long.TextGrid").write_text(textgrid_text(tiers, passed_s), "utf-8")
    before, started_s = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    result = fvclab(scratch, "measure", scratch / "long.wav", "--labels", scratch / "long.TextGrid")
    wall_s, after = time.perf_counter() - started_s, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu_s = sum(after[:2]) - sum(before[:2])
    print(
        f"  {passed_s:.0f} s with {len(result['tokens'])} tokens: {passed_s / wall_s:.0f} times "
        f"real time ({passed_s / cpu_s:.0f} by CPU time), target at least 40; "
        f"{after.ru_maxrss / 1024:.0f} MB, target under 1,024"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("exhibits", type=Path, nargs="?", metavar="EXHIBITS")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--data", type=Path, help="a folder that keeps alignments between runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch, data = Path(folder), options.data or Path(folder)
        cache = FeatureCache(data / "features")
        # Peak memory is known only over all child processes, so `speed` starts the first.
        work = {
            "speed": lambda: speed(cache, scratch),
            "f0": lambda: f0(cache, scratch),
            "vowels": lambda: vowels(cache),
            "tempo": lambda: tempo(cache),
            "mvkd": mvkd,
            "systems": lambda: (
                systems(options.exhibits, data) if options.exhibits else print("  give EXHIBITS")
            ),
        }
        for name in (name for name in work if name in options.parts):
            print(name, flush=True)
            work[name]()


if __name__ == "__main__":
    main()
