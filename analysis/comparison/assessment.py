"""What a set of cross-validated trials shows, whichever system made them."""

from collections.abc import Sequence

import numpy as np

from analysis.bounds import elub
from analysis.calibration import speaker_indices
from analysis.comparison.results import Trials, Validation
from analysis.errors import Caveat
from analysis.interval import cllr_interval
from analysis.metrics import summarise

COMFORTABLE_SPEAKERS = 30
# Two strangers seldom average this over all their trials, and most people do with themselves.
DUPLICATE_LOG10 = 1.0
MOST_NAMED = 10


def assess(
    trials: Trials, recordings: int, calibration: str, caveats: Sequence[Caveat] = (), seed: int = 0
) -> Validation:
    log10_lr, same = np.array(trials.log10_lr), np.array(trials.same_speaker, bool)
    metrics = summarise(log10_lr, same)
    named = np.array([trials.questioned_speaker, trials.known_speaker]).T
    names, pairs = np.unique(named), speaker_indices(named)
    interval = cllr_interval(log10_lr, same, pairs, seed=seed)
    flags = [flag for flag in trials.flag if flag]
    return Validation(
        cllr=metrics.cllr,
        cllr_min=metrics.cllr_min,
        eer=metrics.eer,
        cllr_interval=interval,
        misleading_same=metrics.misleading_same,
        misleading_different=metrics.misleading_different,
        bounds=elub(log10_lr, same, pairs),
        # A useless system's Cllr scatters around 1, so being just below 1 shows nothing.
        better_than_chance=interval.high < 1,
        speakers=len(names),
        recordings=recordings,
        same_trials=metrics.same_trials,
        different_trials=metrics.different_trials,
        unscored_trials=len(flags),
        calibration=calibration,
        band_hz=None,
        conditions=[],
        systems=[],
        caveats=[
            *caveats,
            *_few_speakers(len(np.unique(pairs[same]))),
            *_unscored(flags),
            *_duplicates(log10_lr, same, pairs, names),
        ],
        trials=trials,
    )


def _few_speakers(count: int) -> list[Caveat]:
    text = (
        f"Only {count} reference speakers have two recording sessions. With fewer than "
        f"{COMFORTABLE_SPEAKERS}, the validation itself is uncertain."
    )
    return [Caveat("few_speakers", text)] if count < COMFORTABLE_SPEAKERS else []


def _unscored(flags: Sequence[str]) -> list[Caveat]:
    if not flags:
        return []
    text = (
        f"{len(flags):,} validation trials could not be scored and count as a likelihood ratio "
        f"of 1. The first: {flags[0]}"
    )
    return [Caveat("unscored_trials", text)]


def _duplicates(
    log10_lr: np.ndarray, same: np.ndarray, pairs: np.ndarray, names: np.ndarray
) -> list[Caveat]:
    """They stay in: dropping voices for sounding alike would inflate the likelihood ratio."""
    codes = pairs.min(1) * len(names) + pairs.max(1)
    distinct, group = np.unique(codes[~same], return_inverse=True)
    means = np.bincount(group, log10_lr[~same]) / np.bincount(group)
    alike = [
        " and ".join(names[list(divmod(distinct[index], len(names)))])
        for index in np.argsort(-means)[:MOST_NAMED]
        if means[index] >= DUPLICATE_LOG10
    ]
    text = (
        f"Reference speakers {'; '.join(alike)} sound like one person. They were kept: correct "
        "the corpus only if their identity is confirmed."
    )
    return [Caveat("possible_duplicate", text)] if alike else []
