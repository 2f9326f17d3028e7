"""What two strangers get against a population of the other sex, with nothing declared.

EXHIBITS is the folder that make_exhibits.py wrote. Shares are of all the pairs of a kind.
"""

import argparse
import os
import tempfile
from itertools import product
from pathlib import Path

import numpy as np

from analysis.cache import FeatureCache
from analysis.comparison.crossvalidation import ValidatedSystem
from analysis.comparison.design import Design
from analysis.comparison.preparation import prepare
from analysis.comparison.remoteness import PROFILE, Range
from analysis.comparison.settings import Settings
from analysis.comparison.validate import validated_alone
from analysis.manifest import read_manifest
from analysis.runtime import Runtime
from benchmarks.commands import MODEL


def reported(system: ValidatedSystem, trials: Design, log10_lr: np.ndarray) -> np.ndarray:
    """Each trial's log10 LR as a case would report it, and NaN where it would give none."""
    reach, bounds = Range(system), system.bounds_of(range(len(system.fittings)))
    found = np.full(len(log10_lr), np.nan)
    for trial, (row, column) in enumerate(zip(trials.rows, trials.columns, strict=True)):
        pair = trials.questioned[row].prepared, [trials.known[column].prepared]
        if not (pair[0].problem or reach.objection(*pair)):
            found[trial] = bounds.lowered(reach.bound_share(*pair)).clip(log10_lr[trial])
    return found


def shares(own: ValidatedSystem, others: Design) -> list[float]:
    table = own.score([r.prepared for r in others.questioned], [[r.prepared] for r in others.known])
    strangers = reported(own, others, own.fusion().apply(table[others.rows, others.columns]))
    strangers, members = strangers[~others.same], reported(own, own.design, own.log10_lr)
    same, different = members[own.design.same], members[~own.design.same]
    kinds = (np.isnan(strangers), strangers > 1, strangers > 2, different > 1, np.isnan(same))
    return [float(kind.mean()) for kind in kinds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exhibits", type=Path)
    parser.add_argument("--folder", type=Path, help="keep the features here between runs")
    options = parser.parse_args()
    print("Other sex: no LR, LR over 10, over 100. Own sex: over 10. One member: no LR.")
    with tempfile.TemporaryDirectory() as scratch:
        cache = FeatureCache((options.folder or Path(scratch)) / "features")
        for model, scenario in product((MODEL, None), ("landline", "mobile")):
            runtime, systems = Runtime(cache, model, os.cpu_count() or 1), {}
            for sex in "MF":
                members = read_manifest(options.exhibits / f"{scenario}-{sex}.csv").checked()
                systems[sex] = system = validated_alone(members, Settings(), runtime)[0]
                excerpts = [each.prepared.excerpt for each in system.design.references]
                prepare(excerpts, [PROFILE], system.fittings[0].store, runtime, stage="Pitch")
            for sex, other in ("MF", "FM"):
                cells = (f"{share:7.2%}" for share in shares(systems[sex], systems[other].design))
                print(f"{scenario:9}{sex} {'model' if model else 'no model':9}", *cells, flush=True)


if __name__ == "__main__":
    main()
