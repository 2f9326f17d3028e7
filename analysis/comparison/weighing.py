"""Scoring a case pair with the system that was validated for it."""

from dataclasses import replace

import numpy as np

from analysis.bounds import Bounds
from analysis.comparison.assessment import DUPLICATE_LOG10
from analysis.comparison.crossvalidation import ValidatedSystem
from analysis.comparison.preparation import Prepared
from analysis.comparison.record import plain
from analysis.comparison.remoteness import Range
from analysis.comparison.results import Finding, SystemFinding, Validation
from analysis.errors import Caveat
from analysis.verbal import format_lr

WEAK_LOG10 = 1.0
CHANCE = Caveat(
    "no_better_than_chance",
    "In these conditions the system tells the population's speakers apart no better than chance, "
    "so no likelihood ratio is given. Longer or clearer recordings, or other systems, may help.",
)
UNMEASURED = Caveat(
    "nothing_measured",
    "No system found enough to measure in both recordings, so no likelihood ratio is given. "
    "Choose other systems, or more speech.",
)


def weigh(
    finding: Finding,
    system: ValidatedSystem,
    validation: Validation,
    questioned: Prepared,
    known: list[Prepared],
) -> Finding:
    """The finding with its likelihood ratio, or with the reason why it has none."""
    reach = Range(system)
    if reason := reach.objection(questioned, known):
        return replace(finding, no_lr=reason)
    if not validation.better_than_chance:
        return replace(finding, no_lr=CHANCE)
    table = system.score([questioned], [known], with_population=True)
    scores, share = table[0, :1], reach.bound_share(questioned, known)
    bounds = validation.bounds.lowered(share)
    if np.isnan(scores).all():
        return replace(finding, no_lr=UNMEASURED)
    unbounded = float(system.fusion().apply(scores)[0])
    log10_lr, interval = bounds.clip(unbounded), system.interval(scores)
    own = [_own(system, n, scores, log10_lr, share) for n in range(len(system.fittings))]
    found = replace(
        finding,
        systems=own,
        log10_lr=log10_lr,
        unbounded_log10_lr=unbounded,
        capped=bounds.caps(unbounded),
        bound_share=share,
        interval=interval.within(bounds),
        includes_one=interval.within(bounds).includes(0.0),
        disagreement=any(each.disagrees for each in own),
    )
    lookalikes = _lookalikes(system, table)
    return replace(found, caveats=[*finding.caveats, *_caveats(found, bounds), *lookalikes])


def _own(
    system: ValidatedSystem, column: int, scores: np.ndarray, fused: float, share: float
) -> SystemFinding:
    which, score = system.fittings[column].system, plain(scores[0])[column]
    if score is None:
        return SystemFinding(which.name, which.title, None, False, None)
    unbounded = float(system.fusion([column]).apply(scores[:, [column]])[0])
    log10_lr = system.bounds_of([column]).lowered(share).clip(unbounded)
    disagrees = log10_lr * fused < 0 and abs(unbounded) > WEAK_LOG10
    return SystemFinding(which.name, which.title, log10_lr, disagrees, score)


def _caveats(finding: Finding, bounds: Bounds) -> list[Caveat]:
    against = ", ".join(each.title for each in finding.systems if each.disagrees)
    silent = ", ".join(each.title for each in finding.systems if each.log10_lr is None)
    candidates = [
        (
            finding.capped,
            "capped",
            "The likelihood ratio was capped at what the validation supports.",
        ),
        (
            finding.bound_share < 1 and (finding.unbounded_log10_lr or 0) > 0,
            "near_edge_of_population",
            "These voices lie near the edge of the population's range, where two strangers are "
            "more alike than the validation's pairs, so the upper bound was lowered to "
            f"{format_lr(bounds.upper_log10)}. A population with more voices like them may "
            "support more.",
        ),
        (
            finding.includes_one,
            "interval_includes_one",
            "The interval includes 1: with other reference speakers the evidence might point the "
            "other way.",
        ),
        (against, "systems_disagree", f"Pointing the other way from the fused result: {against}."),
        (silent, "system_silent", f"Too little to measure in the exhibits for: {silent}."),
    ]
    return [Caveat(code, text) for applies, code, text in candidates if applies]


def _lookalikes(system: ValidatedSystem, table: np.ndarray) -> list[Caveat]:
    """Reference speakers who sound like someone in the case. They are flagged, never removed."""
    design, fusion, caveats = system.design, system.fusion(), []
    sides = {
        "questioned": (table[0, 1:], [design.known[each[0]] for each in design.enrolments]),
        "known": (table[1:, 0], design.questioned),
    }
    for side, (scores, references) in sides.items():
        names, group = np.unique([each.speaker for each in references], return_inverse=True)
        means = np.bincount(group, fusion.apply(scores)) / np.bincount(group)
        if alike := ", ".join(names[means >= DUPLICATE_LOG10]):
            text = (
                f"Reference speaker {alike} sounds like the {side} speaker, and was kept. Take "
                "them out only if they are confirmed to be a person in the case."
            )
            caveats.append(Caveat("sounds_like_case_speaker", text))
    return caveats
