"""The VPA ratings that a corpus's speakers have been given, as the explorer takes them."""

from collections import defaultdict
from dataclasses import dataclass

from analysis.auditory.protocols import Protocol
from cases import corpora
from cases.listening import reference
from cases.models.corpus import Corpus
from cases.models.listening import Assessment

Profiles = dict[str, dict[str, int]]


@dataclass(frozen=True)
class Ratings:
    """Degrees by setting: by speaker, and by recording where its session was rated by itself."""

    protocol: str
    speakers: Profiles
    recordings: Profiles


def ratings_of(corpus: Corpus) -> list[Ratings]:
    """One for each protocol in use, that with the most speakers first."""
    forms = reference.forms_of(corpus.speakers.all())
    sessions = defaultdict(list)
    for form in forms:
        sessions[form.speaker_id, form.session].append(form)
    entries = corpora.entries_of(corpus).values_list("recording__filename", "speaker_id", "session")
    found = []
    for protocol in reference.rated_protocols(corpus.speakers.all()):
        by_recording = {
            name: profile
            for name, speaker_id, session in entries
            for profile in _titled(sessions.get((speaker_id, session), []), protocol).values()
        }
        found.append(Ratings(protocol.name, _titled(forms, protocol), by_recording))
    return found


def _titled(forms: list[Assessment], protocol: Protocol) -> Profiles:
    return {
        code: {s.title: degrees[s.key] for s in protocol.settings if s.key in degrees}
        for code, degrees in reference.profiles_from(forms, protocol).items()
    }
