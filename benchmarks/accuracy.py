"""Cllr on degraded real speech, beside the targets.

EXHIBITS is the folder that make_exhibits.py wrote. The parts:
  validate   the default systems, cross-validated on the exhibits
  no-model   the same with no speaker model
  simulated  only the clean corpus is given; the exhibits are scored with their speakers left out
  other      the same, on exhibits made here in other rooms, noises and codecs
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import soundfile

from analysis.audio.decode import read
from analysis.criteria import select
from analysis.manifest import read_manifest
from analysis.metrics import Metrics, summarise
from analysis.tables import read_table, write_csv
from benchmarks.channels import CHANNELS, RATE_HZ, degrade
from benchmarks.commands import CORPUS, SHARED, baseline, fvclab

BASELINE_EMBEDDING = 0.462
# 0.45 of the baseline's fused system, and 0.9 of its embedding.
DEFAULT_TARGET, NO_MODEL_TARGET = 0.163, 0.415
MANIFESTS = ("landline-M", "landline-F", "mobile-M", "mobile-F")
# The questioned channel and seconds, the known channel and seconds, and the speakers' sex.
OTHER = {
    "street-cell": ("street", 10, "cell", 30, "M"),
    "bar-office": ("bar", 12, "office", 20, "F"),
    "prison-hall": ("prison", 8, "hall", 30, "F"),
    "note-cell": ("voice-note", 5, "cell", 20, "M"),
}
PARTS = ("validate", "no-model", "simulated", "other")


def cross_validated(manifests: list[Path], data: Path, *, with_model: bool) -> None:
    costs = []
    for manifest in manifests:
        options = {} if with_model else {"model": "none"}
        result = fvclab(data, "validate", manifest, **options)
        costs.append(result["cllr"])
        systems = ", ".join(f"{each['name']} {each['cllr']:.3f}" for each in result["systems"])
        print(
            f"  {manifest.stem:<12} Cllr {result['cllr']:.3f}, Cllr_min {result['cllr_min']:.3f}, "
            f"EER {result['eer']:.1%} ({systems})"
        )
    target = DEFAULT_TARGET if with_model else NO_MODEL_TARGET
    print(f"  mean Cllr {np.mean(costs):.3f}, target at most {target:.3f}")


def from_clean_corpus(manifest: Path, data: Path) -> Metrics:
    members = read_manifest(manifest).checked()
    pairs = [
        (q.source.path, k.source.path, q.speaker, k.speaker, int(q.speaker == k.speaker))
        for q in members
        for k in members
        if (q.condition, k.condition) == ("questioned", "known")
        and (q.speaker, q.session) != (k.speaker, k.session)
    ]
    columns = ["questioned", "known", "questioned_speaker", "known_speaker", "same_speaker"]
    listed, scored = (data / f"{manifest.stem}-{name}.csv" for name in ("pairs", "scored"))
    write_csv(listed, columns, pairs)
    where = f"sex={members[0].metadata['sex']}"
    result = fvclab(
        data, "batch", listed, "--population", CORPUS, "--where", where, "--out", scored
    )
    rows = read_table(scored).rows
    found = summarise([r.number("log10_lr") for r in rows], [r.flag("same_speaker") for r in rows])
    print(
        f"  {manifest.stem:<12} Cllr {found.cllr:.3f}, Cllr_min {found.cllr_min:.3f} (its own "
        f"validation said {result['validation']['cllr']:.3f}; {result['flagged']} of "
        f"{result['pairs']} pairs flagged)"
    )
    return found


def simulated(manifests: list[Path], data: Path, baseline_cllr: float) -> None:
    found = [from_clean_corpus(manifest, data) for manifest in manifests]
    cllr, cllr_min = np.mean([(each.cllr, each.cllr_min) for each in found], axis=0)
    print(f"  mean Cllr {cllr:.3f}, target at most {0.6 * baseline_cllr:.3f} (0.6 of the baseline)")
    print(f"  mean Cllr − Cllr_min {cllr - cllr_min:.3f}, target at most 0.08")


def other_exhibits(name: str, folder: Path) -> Path:
    manifest = folder / f"{name}.csv"
    if manifest.exists():
        return manifest
    questioned, questioned_s, known, known_s, sex = OTHER[name]
    rng, rows = np.random.default_rng(0), []
    babble = [soundfile.read(SHARED / "noise" / "babble.flac")[0]]
    for member in select(read_manifest(CORPUS).checked(), [f"sex={sex}"]):
        speech = read(member.source, RATE_HZ).samples
        cuts = {
            "questioned": (CHANNELS[questioned], speech[-questioned_s * RATE_HZ :]),
            "known": (CHANNELS[known], speech[: known_s * RATE_HZ]),
        }
        for side, (channel, cut) in cuts.items():
            file = f"{name}-{member.speaker}-{member.session}-{side}.wav"
            soundfile.write(folder / file, degrade(cut, channel, rng, babble), channel.rate_hz)
            rows.append((file, member.speaker, member.session, sex, side))
    write_csv(manifest, ["file", "speaker", "session", "sex", "condition"], rows)
    # The baseline script does not expect a byte-order mark.
    manifest.write_text(manifest.read_text("utf-8-sig"))
    return manifest


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("exhibits", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--manifests", nargs="+", choices=MANIFESTS, default=MANIFESTS)
    parser.add_argument("--other", nargs="+", choices=OTHER, default=list(OTHER))
    parser.add_argument("--folder", type=Path, help="keep the features here between runs")
    options = parser.parse_args()
    manifests = [options.exhibits.resolve() / f"{name}.csv" for name in options.manifests]
    with tempfile.TemporaryDirectory() as scratch:
        data = (options.folder or Path(scratch)).resolve()
        data.mkdir(parents=True, exist_ok=True)
        for part in options.parts:
            print(part)
            if part == "simulated":
                simulated(manifests, data, BASELINE_EMBEDDING)
            elif part == "other":
                made = [other_exhibits(name, data) for name in options.other]
                peers = [baseline(each, "embedding")["cllr"]["embedding"] for each in made]
                simulated(made, data, float(np.mean(peers)))
            else:
                cross_validated(manifests, data, with_model=part == "validate")


if __name__ == "__main__":
    main()
