"""What is known by ear of reference speakers, whether rated here or imported from tables."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations

from analysis.auditory.agreement import Agreement, on_degrees
from analysis.auditory.counts import Counts
from analysis.auditory.protocols import Protocol, Setting
from analysis.auditory.typicality import middle_profile
from cases import access, audit
from cases.listening import forms, protocols
from cases.models.corpus import Corpus, Population, Speaker
from cases.models.listening import Assessment
from cases.models.user import User


def forms_of(speakers: Iterable[Speaker]) -> list[Assessment]:
    return forms.newest(forms.locked_forms().filter(speaker__in=speakers).select_related("speaker"))


def exported_forms(user: User, corpus: Corpus) -> list[Assessment]:
    """All but the speakers whom this user is rating now. The export is on record, so that a form
    which they begin later does not count as blind."""
    access.require_staff(user)
    rating = Assessment.objects.filter(rater=user, state=Assessment.State.DRAFT, case=None)
    sentence = f"exported the listening forms of corpus {corpus.pk}"
    audit.record(user, forms.EXPORTED, sentence, corpus=corpus.pk)
    return forms_of(corpus.speakers.exclude(pk__in=rating.values("speaker_id")))


def population_forms(population: Population) -> list[Assessment]:
    """Forms on sessions that the population's criteria left out are left out too."""
    sessions = set(population.entries.values_list("speaker_id", "session"))
    found = forms_of(Speaker.objects.filter(pk__in=population.entries.values("speaker_id")))
    return [
        form for form in found if not form.session or (form.speaker_id, form.session) in sessions
    ]


def rated_protocols(speakers: Iterable[Speaker]) -> list[Protocol]:
    """The newest version of each protocol that they were rated in, the most used first."""
    rated = {(f.protocol_version.key, f.speaker_id) for f in forms_of(speakers) if f.degrees}
    return [protocols.newest(key) for key, _ in Counter(k for k, _ in sorted(rated)).most_common()]


def profiles(speakers: Iterable[Speaker], protocol: Protocol) -> dict[str, dict[str, int]]:
    return profiles_from(forms_of(speakers), protocol)


def _comparable(
    found: list[Assessment], protocol: Protocol
) -> list[tuple[Assessment, dict[str, int]]]:
    versions = {form.protocol_version_id: form.protocol_version for form in found}
    shared = {pk: protocol.comparable(row.protocol) for pk, row in versions.items()}
    return [
        (form, {k: d for k, d in form.degrees.items() if k in shared[form.protocol_version_id]})
        for form in found
    ]


def profiles_from(found: list[Assessment], protocol: Protocol) -> dict[str, dict[str, int]]:
    """One profile a speaker: the median of their forms, where a consensus stands for its raters."""
    rated = [(form, degrees) for form, degrees in _comparable(found, protocol) if degrees]
    agreed = {form.recording_id for form, _ in rated if form.consensus}
    by_speaker = defaultdict(list)
    for form, degrees in rated:
        if form.consensus or form.recording_id not in agreed:
            by_speaker[str(form.speaker)].append(degrees)
    return {code: middle_profile(own) for code, own in by_speaker.items()}


def counts(speakers: Iterable[Speaker]) -> list[Counts]:
    return counts_from(forms_of(speakers))


def counts_from(found: list[Assessment]) -> list[Counts]:
    """The same speech is never counted twice: each variable comes from its first form, and from
    a table only where no form here covers that session."""
    covered: dict[tuple[int | None, str], set[tuple[str, int | None]]] = defaultdict(set)
    occasions = []
    for form in sorted(found, key=lambda form: (form.recording_id is None, not form.session)):
        fresh = {}
        for variable, variants in form.counts.items():
            earlier = covered[form.speaker_id, variable]
            if form.recording_id:
                repeated = (form.session, form.recording_id) in earlier
            else:
                repeated = any(form.session in ("", session) for session, _ in earlier)
            if not repeated:
                earlier.add((form.session, form.recording_id))
                fresh[variable] = variants
        if fresh:
            occasions.append(replace(forms.counts_of(form), counts=fresh))
    return occasions


def reliability(speakers: Iterable[Speaker], protocol: Protocol) -> list[tuple[Setting, Agreement]]:
    """Each setting's agreement across speakers, over every two raters of the same session."""
    blind = forms.locked_forms().filter(speaker__in=speakers, blind_to_raters=True)
    sessions = defaultdict(list)
    for form, degrees in _comparable(list(blind.order_by("rater_name", "id")), protocol):
        sessions[form.speaker_id, form.session].append((form.rater_name, degrees))
    pairs = [
        (first, second)
        for rated in sessions.values()
        for (name, first), (other, second) in combinations(rated, 2)
        if name != other
    ]
    rows = [
        (s, on_degrees([(a[s.key], b[s.key]) for a, b in pairs if s.key in a and s.key in b]))
        for s in protocol.settings
    ]
    return [(setting, found) for setting, found in rows if found]
