"""One questioned recording against one known speaker: which forms stand, and what they show."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from analysis.auditory import comparison, typicality, vpa
from analysis.auditory.protocols import Protocol
from analysis.cache import digest
from cases import populations, samples
from cases.listening import consensus, forms, reference, reveals, variables
from cases.models.case import Case
from cases.models.corpus import Population
from cases.models.listening import Assessment
from cases.models.recording import Recording, Sample
from cases.models.user import User
from cases.recordings import case_of


@dataclass(frozen=True)
class Pair:
    questioned: Assessment
    known: list[Assessment]
    protocol: Protocol
    population: Population | None
    settings: list[comparison.SettingRow]
    variables: list[comparison.VariableRows]
    rated_speakers: int
    counted_speakers: int
    cautions: list[str]


def standing_forms(
    user: User | None, questioned: Recording, known_speaker: str, candidates: Iterable[Assessment]
) -> list[Assessment]:
    """For each recording, the questioned first: the locked consensus, or else the user's own
    form, or else the first rater's. A draft stands in only where nothing is locked."""
    known = reveals.known_speakers(case_of(questioned)).get(known_speaker, [])
    candidates, chosen = list(candidates), []
    for recording in (questioned, *known):
        own = [form for form in candidates if form.recording_id == recording.pk]
        locked = forms.newest(form for form in own if form.locked)
        locked.sort(key=lambda form: (not form.consensus, form.rater != user))
        chosen += (locked or [form for form in own if form.draft])[:1]
    return chosen


def basis(case: Case, chosen: list[Assessment]) -> dict[str, Any]:
    """What a judgement rests on, as JSON, to tell later whether any of it has changed."""
    population = populations.main_population(case)
    rated = [form.pk for form in reference.population_forms(population)] if population else []
    return {
        "forms": [form.pk for form in chosen],
        "samples": [
            sample.pk
            for sample in samples.current_samples(case)
            if any(form.recording_id == sample.recording_id for form in chosen)
        ],
        # A population that nobody has rated adds nothing to the comparison.
        "population": population.pk if population and rated else None,
        "reference": digest(rated),
    }


def compare(case: Case, chosen: list[Assessment]) -> Pair | None:
    """None until both sides have a form."""
    if len(chosen) < 2 or forms.recording_of(chosen[0]).role != Recording.Role.QUESTIONED:
        return None
    questioned, *known = chosen
    population = populations.main_population(case)
    rated = reference.population_forms(population) if population else []
    profiles = reference.profiles_from(rated, questioned.protocol)
    occasions = defaultdict(list)
    for counts in reference.counts_from(rated):
        occasions[counts.speaker].append(counts)
    settings = comparison.compare_settings(
        questioned.protocol,
        questioned.degrees,
        typicality.middle_profile([consensus.degrees_like(form, questioned) for form in known]),
        list(profiles.values()),
    )
    counted = comparison.compare_variables(
        variables.all_variables().values(),
        [forms.counts_of(questioned)],
        [forms.counts_of(form) for form in known],
        list(occasions.values()),
    )
    cautions = _form_cautions(chosen)
    if not profiles and any(form.degrees for form in rated) and settings:
        cautions.append(
            "The reference speakers were rated in another protocol, which cannot be used."
        )
    for count, what in ((len(profiles), "rated"), (len(occasions), "counted")):
        if 0 < count < typicality.FEW_SPEAKERS:
            cautions.append(
                f"Only {count} of the reference speakers {'has' if count == 1 else 'have'} been "
                f"{what}, too few to show that a feature is rare."
            )
    return Pair(
        questioned,
        known,
        questioned.protocol,
        population,
        settings,
        counted,
        len(profiles),
        len(occasions),
        cautions,
    )


def _form_cautions(chosen: list[Assessment]) -> list[str]:
    cautions = []
    for form in chosen:
        recording, speech_s = forms.recording_of(form), forms.speech_s(form) or 0
        if form.degrees and speech_s < vpa.SPEECH_NEEDED_S:
            cautions.append(
                f"{recording} has {int(speech_s)} s of speech, and a voice quality profile needs "
                f"about {vpa.SPEECH_NEEDED_S} s."
            )
        if len(consensus.degrees_like(form, chosen[0])) < len(form.degrees):
            cautions.append(
                f"{recording} was rated in another protocol or version ({form.protocol}), so "
                "ratings that do not mean the same in both are left out."
            )
        if form.locked and _stretches(form.sample) != _stretches(samples.current_sample(recording)):
            cautions.append(
                f"The speaker's stretches in {recording} changed after it was described."
            )
        if state := form.profile.get("state"):
            cautions.append(f"Noted of the speaker's state in {recording}: {state}")
    return cautions


def _stretches(sample: Sample | None) -> tuple[int, list[list[int]]] | None:
    """A new label or declared fact is a new revision too, but of the same speech."""
    return (sample.channel, sample.offsets) if sample else None
