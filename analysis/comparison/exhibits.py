"""The case's own recordings: what is refused, what is pooled, and what is left out."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, product

from analysis.cache import FeatureCache
from analysis.comparison.design import LEAST_SPEAKERS
from analysis.comparison.planning import Plan
from analysis.comparison.population import paired_speakers
from analysis.comparison.results import Material
from analysis.comparison.survey import SURVEYED_S, Survey, share_audio
from analysis.errors import Caveat, Refusal
from analysis.sources import Member

COMFORTABLE_SPEECH_S = 10
# Pooling weighs recordings alike, so a much shorter one would only add noise.
SHORTEST_POOLED_SHARE = 1 / 3


def check_exhibits(
    questioned: Sequence[Survey], suspects: Sequence[Sequence[Survey]], cache: FeatureCache
) -> None:
    known = [each for suspect in suspects for each in suspect]
    for each in (*questioned, *known):
        if each.problem:
            raise Refusal(each.problem)
    for first, second in product(questioned, known):
        if share_audio(first.source, second.source, cache):
            raise Refusal(
                f"{first.source.name} and {second.source.name} hold the same audio, which says "
                "nothing about who is speaking. Choose a different recording for one side."
            )
    name, uses = Counter(each.source.name for each in (*questioned, *known)).most_common(1)[0]
    if uses > 1:
        raise Refusal(f"Two of the recordings are called {name}. Give each once, by its own name.")


def distinct(recordings: Sequence[Survey], cache: FeatureCache) -> None:
    """Recordings that are pooled must not count the same speech twice."""
    for first, second in combinations(recordings, 2):
        if share_audio(first.source, second.source, cache):
            raise Refusal(
                f"{first.source.name} and {second.source.name} hold the same audio. "
                "Give only one of them."
            )


def poolable(known: Sequence[Survey], members: Sequence[Member]) -> list[Survey]:
    """The longest known recordings, as many as the population can validate pooled."""
    longest = sorted(known, key=lambda each: (-each.net_s, each.source.sha256))
    kept = [each for each in longest if each.net_s >= SHORTEST_POOLED_SHARE * longest[0].net_s]
    while len(kept) > 1 and paired_speakers(members, known_sessions=len(kept)) < LEAST_SPEAKERS:
        kept.pop()
    return kept


def material(exhibit: Survey, used_s: float, plan: Plan) -> Material:
    reductions, pool = [], plan.pool
    if not used_s:
        reductions.append(
            f"Not used: the {plan.pooled} longest of the known recordings were kept, since it is "
            "much shorter or the population has too few recording sessions to validate more."
        )
    elif used_s < exhibit.net_s - 0.05:
        reductions.append(
            f"Cut to its first {used_s:.1f} s of speech, since the population validates no more."
        )
    if used_s and pool.band_hz != pool.exhibit_band_hz:
        low_hz, high_hz = pool.band_hz
        reductions.append(f"Filtered to {low_hz:g}-{high_hz:g} Hz, the population's narrower band.")
    if exhibit.duration_s >= SURVEYED_S:
        reductions.append(f"Only its first {SURVEYED_S // 60} minutes were searched for speech.")
    source, amounts_s = exhibit.source, (round(exhibit.net_s, 2), round(used_s, 2))
    return Material(source.name, source.sha256, pool.side, *amounts_s, " ".join(reductions))


def exhibit_caveats(exhibits: Sequence[Survey], materials: Sequence[Material]) -> list[Caveat]:
    caveats = [
        Caveat("damaged_file", f"{each.source.name}: {text}")
        for each in exhibits
        for text in each.damage
    ]
    caveats += [Caveat("reduced", f"{m.name}: {m.reduction}") for m in materials if m.reduction]
    files = []
    for side in ("questioned", "known"):
        own = [each for each in materials if each.side == side]
        files.append({each.sha256 for each in own})
        if (used_s := sum(each.used_speech_s for each in own)) < COMFORTABLE_SPEECH_S:
            text = (
                f"The {side} side has only {used_s:.1f} s of speech. Under "
                f"{COMFORTABLE_SPEECH_S} s, a sample may not be typical of its speaker."
            )
            caveats.append(Caveat("short_speech", text))
    if files[0] & files[1]:
        text = (
            "Questioned and known speech come from one recording. They share its room and "
            "equipment, which the validation's pairs do not, so likeness may be overstated."
        )
        caveats.append(Caveat("one_recording", text))
    return caveats
