"""Near and far conditions, fitted to the candidates' undisputed speech."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from analysis.closedset.scene import Distance, Scene
from analysis.closedset.stand_ins import Speaker
from analysis.conditions.estimation import propose
from analysis.conditions.fairness import check_simulation, in_condition
from analysis.conditions.recipe import EQ_HZ, Recipe, Room
from analysis.errors import Caveat
from analysis.runtime import Runtime
from analysis.sources import Source
from analysis.spans import Span, total_s

# A real room colours distant speech in ways that one voice cannot reveal, so the development
# speakers' far conditions are spread more widely than usual, and the fusion learns to allow for it.
FAR_VARIATION = 2.0
# For a disputed stretch that may be far when nobody's undisputed speech is.
ASSUMED_FAR_ROOM = Room(rt60_s=0.5, drr_db=0)


def exhibits(scene: Scene) -> dict[Distance, list[Source]]:
    """Everyone's undisputed speech at each distance, recording by recording, longest first."""
    spans: dict[Distance, dict[Source, list[Span]]] = defaultdict(lambda: defaultdict(list))
    for turns in scene.candidates.values():
        for turn in turns:
            assert turn.distance
            spans[turn.distance][replace(turn.source, spans=())] += turn.source.spans
    return {
        distance: sorted(
            (replace(source, spans=tuple(sorted(own))) for source, own in sources.items()),
            key=lambda source: -total_s(source.spans),
        )
        for distance, sources in spans.items()
    }


def fit_recipes(
    scene: Scene, speakers: Sequence[Speaker], distances: Sequence[Distance], runtime: Runtime
) -> dict[Distance, Recipe]:
    """Each distance has its own room and noise, and both share one telephone channel.

    The far speech is mostly one person's and the near speech another's. Two equalisers would
    take up the difference between those voices, which compensation would then erase.
    """
    fitted = {
        distance: propose(sources, _probes(speakers, distances[0]), runtime)
        for distance, sources in exhibits(scene).items()
    }
    channel = fitted.get("near") or fitted["far"]
    gains_db = np.mean([recipe.eq_db or (0.0,) * len(EQ_HZ) for recipe in fitted.values()], 0)
    channel = replace(channel, eq_db=tuple(gains_db.tolist()))
    near = channel if "near" in fitted else replace(channel, room=None)
    heard = fitted.get("far") or replace(channel, room=ASSUMED_FAR_ROOM)
    far = replace(
        channel,
        room=heard.room,
        noise=heard.noise,
        level_db=heard.level_db,
        variation=FAR_VARIATION,
    )
    return {distance: near if distance == "near" else far for distance in distances}


def check_fit(
    scene: Scene, speakers: Sequence[Speaker], recipes: Mapping[Distance, Recipe], runtime: Runtime
) -> list[Caveat]:
    """Where the development speech is unlike the candidates' at the same distance."""
    heard, caveats = exhibits(scene), []
    for distance, recipe in recipes.items():
        if distance not in heard:
            text = (
                f"No undisputed speech is {distance}, so that condition could not be fitted to the "
                "recording or checked against it."
            )
            caveats.append(Caveat("distance_assumed", text))
            continue
        exhibit, probes = heard[distance][0], _probes(speakers, distance)
        exhibit = replace(exhibit, name=f"{exhibit.name} ({distance} speech)")
        if recipe == Recipe():
            caveats += in_condition(exhibit, probes, runtime).caveats
        else:
            caveats += check_simulation(exhibit, recipe, probes, runtime).caveats
    return caveats


def _probes(speakers: Sequence[Speaker], distance: Distance) -> list[Source]:
    return [speaker.speech[distance][0] for speaker in speakers]
