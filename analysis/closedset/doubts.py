"""Signs that the case is not what the method takes it for."""

from dataclasses import replace

import numpy as np

from analysis.closedset.distances import exhibits
from analysis.closedset.material import Material
from analysis.closedset.pair import Kind
from analysis.closedset.pieces import Pieces
from analysis.closedset.scene import Scene
from analysis.closedset.scorer import Scorer
from analysis.closedset.systems import EMBEDDING
from analysis.conditions.fairness import in_condition
from analysis.errors import Caveat
from analysis.runtime import Runtime

# A voice this far along from "another candidate" to "their own" is not doubted.
RESEMBLANCE = 0.4


def unlike_everyone(material: Material, kind: Kind, utterance: Pieces) -> list[Caveat]:
    """A stranger's speech still favours one candidate, so say when it resembles none."""
    if EMBEDDING not in material.systems:
        return []
    scorer, voices, mocks = Scorer(EMBEDDING), [], []
    for name in material.candidates:
        voice, own = (
            material.pieces(name, kind.effort, kind.distance, s) for s in (None, kind.mock_s)
        )
        if not voice or not own or len(np.unique(voice.folds)) < 2:
            return []
        voices.append(voice)
        mocks.append(own)
    for voice, own in zip(voices, mocks, strict=True):
        held_out = [
            scorer.score(
                voice.take(voice.folds != fold), scorer.features(own.take(own.folds == fold))
            )
            for fold in np.unique(own.folds)
        ]
        others = Pieces.join([each for each in mocks if each is not own])
        low, high = (
            scorer.score(voice, scorer.features(others)).mean(),
            np.concatenate(held_out).mean(),
        )
        if scorer.score(voice, scorer.features(utterance))[0] >= low + RESEMBLANCE * (high - low):
            return []
    text = (
        "This stretch resembles none of the candidates as their own speech does. The LR holds "
        "only if one of them spoke it: consider someone else, overlapping voices, or noise."
    )
    return [Caveat("unlike_candidates", text)]


def other_recordings(scene: Scene, runtime: Runtime) -> list[Caveat]:
    """Speech from another recording brings its own channel, which may be taken for the voice."""
    disputed = {turn.source.sha256: turn.source.name for turn in scene.disputed}
    caveats = [
        Caveat(
            "other_recording",
            f"None of the undisputed speech of {name} comes from {recording}. A difference between "
            "the recordings may be taken for a difference between the voices.",
        )
        for name, turns in scene.candidates.items()
        for sha256, recording in disputed.items()
        if all(turn.source.sha256 != sha256 for turn in turns)
    ]
    for sources in exhibits(scene).values():
        first, *others = sorted(sources, key=lambda source: source.sha256 not in disputed)
        for other in others:
            text = (
                f"The conditions of {other.name} are unlike those of {first.name}, which may bias "
                "the result. Leave it out unless its speech is needed."
            )
            found = in_condition(first, [other], runtime).caveats
            caveats += [replace(caveat, text=text) for caveat in found]
    return caveats
