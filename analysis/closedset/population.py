"""From a population to the development speakers that each kind of disputed stretch needs."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from analysis.closedset.development import StandIn
from analysis.closedset.distances import check_fit, exhibits, fit_recipes
from analysis.closedset.pair import Kind
from analysis.closedset.request import Request
from analysis.closedset.results import DistanceCondition
from analysis.closedset.scene import DISTANCES, Distance, Effort, Scene
from analysis.closedset.stand_ins import Speaker, StandIns, choose_speakers, really_recorded
from analysis.comparison.assessment import COMFORTABLE_SPEAKERS
from analysis.comparison.design import LEAST_SPEAKERS
from analysis.comparison.population import screen
from analysis.comparison.results import Exclusion
from analysis.conditions.recipe import Recipe
from analysis.errors import Caveat, Refusal
from analysis.runtime import Runtime
from analysis.sources import Member


@dataclass
class Development:
    stand_ins: dict[Kind, list[StandIn]] = field(default_factory=dict)
    conditions: list[DistanceCondition] = field(default_factory=list)
    caveats: list[Caveat] = field(default_factory=list)
    excluded: list[Exclusion] = field(default_factory=list)


def develop(request: Request, scene: Scene, kinds: Sequence[Kind], runtime: Runtime) -> Development:
    """Shouted or whispered stretches take only recordings whose `effort` says the same."""
    found = Development()
    if not request.population:
        return found
    heard = exhibits(scene)
    sources = [source for each in heard.values() for source in each]
    usable, found.excluded, found.caveats = screen(
        request.population, sources, request.case_speakers, runtime
    )
    for effort in dict.fromkeys(kind.effort for kind in kinds):
        members = [member for member, _ in usable if _effort(member) == effort]
        if not members:
            text = f"The population has no {effort} speech, so it was not used for such stretches."
            found.caveats.append(Caveat("no_such_effort", text))
            continue
        own = [kind for kind in kinds if kind.effort == effort]
        distances = [d for d in DISTANCES if d in heard or any(k.distance == d for k in own)]
        speakers = choose_speakers(members, distances)
        _check_count(len(speakers))
        recipes = _recipes(request, scene, speakers, distances, really_recorded(members), runtime)
        lengths = {d: [kind.mock_s for kind in own if kind.distance == d] for d in distances}
        stand_ins = StandIns(speakers, recipes, lengths, runtime)
        found.stand_ins |= {kind: stand_ins.at(kind.distance, kind.mock_s) for kind in own}
        found.caveats += _check_count(min(len(found.stand_ins[kind]) for kind in own))
        found.caveats += [] if request.recipes else check_fit(scene, speakers, recipes, runtime)
        conditions = [DistanceCondition(d, r.as_json(), r.describe()) for d, r in recipes.items()]
        found.conditions += [each for each in conditions if each not in found.conditions]
        found.excluded += stand_ins.excluded
    return found


def _recipes(
    request: Request,
    scene: Scene,
    speakers: Sequence[Speaker],
    distances: Sequence[Distance],
    recorded: bool,
    runtime: Runtime,
) -> dict[Distance, Recipe]:
    if recorded:
        return dict.fromkeys(distances, Recipe())
    fitted = request.recipes or fit_recipes(scene, speakers, distances, runtime)
    return {distance: fitted[distance] for distance in distances}


def _effort(member: Member) -> Effort:
    stated = member.metadata.get("effort", "").strip().lower()
    return "shouted" if stated == "shouted" else "whispered" if stated == "whispered" else "normal"


def _check_count(speakers: int) -> list[Caveat]:
    if speakers < LEAST_SPEAKERS:
        raise Refusal(
            f"The population has {speakers} speakers with enough speech of the disputed kind from "
            f"two recording sessions, and {LEAST_SPEAKERS} are needed. Widen it, or do without."
        )
    text = (
        f"The development pairs come from only {speakers} speakers. With fewer than "
        f"{COMFORTABLE_SPEAKERS}, the validation itself is uncertain."
    )
    return [Caveat("few_speakers", text)] if speakers < COMFORTABLE_SPEAKERS else []
