"""How recognisable a disguised voice still is to the lab's own systems."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from analysis import long_term
from analysis.audio.sound import Sound
from analysis.audio.wav import write_wav
from analysis.comparison.compare import compare
from analysis.comparison.excerpts import first_s
from analysis.comparison.settings import Settings
from analysis.disguise.voice import Disguise, disguise
from analysis.errors import Caveat, Refusal
from analysis.runtime import Runtime
from analysis.search.index import best_system, enrol
from analysis.search.ranking import rank
from analysis.sources import Member, Source

VERSIONS = ("Undisguised", "Disguised", "Disguise undone")
SPEAKER = ""  # no speaker in a corpus can have this name
MIN_SPEECH_S = 6
LONGEST_S = 60
ONE_RECORDING = Caveat(
    "one_recording",
    "One half of the sample was compared with the other. They share a room and a microphone, so "
    "the voice is easier to recognise here than from another recording.",
)


@dataclass(frozen=True)
class Attempt:
    """`ranks` is the true speaker's place in each search, and `systems` each one's log10 LR."""

    version: str
    ranks: dict[str, int]
    log10_lr: float | None
    systems: dict[str, float | None]
    no_lr: str


@dataclass(frozen=True)
class Recognition:
    speakers: int
    attempts: list[Attempt]
    caveats: list[Caveat]


def recognise(
    original: Source,
    other: Source | None,
    settings: Disguise,
    members: Sequence[Member],
    runtime: Runtime,
) -> Recognition:
    """Looks for the speaker among `members`, given `other`, another recording of them.

    Without one, the first half of the original stands in for it.
    """
    recording = long_term.long_term(original, runtime)
    samples, rate_hz = recording.samples, long_term.RATE_HZ
    with tempfile.TemporaryDirectory() as folder:
        made: list[Source] = []

        def saved(name: str, sound: Sound) -> Source:
            write_wav(Path(folder, name), sound)
            made.append(Source.of(Path(folder, name)))
            return made[-1]

        known = other
        if known is None:
            if recording.speech_s < MIN_SPEECH_S:
                raise Refusal(f"Measuring needs {MIN_SPEECH_S} s of speech, and there is less.")
            half = first_s(recording.spans, recording.speech_s / 2)
            middle = round(half[-1].end_s * rate_hz)
            known = saved("First half", Sound(samples[:middle], rate_hz))
            samples = samples[middle:]
        versions = [samples[: LONGEST_S * rate_hz]]
        for step in (settings, settings.inverse()):
            versions.append(disguise(versions[-1], rate_hz, step))
        probes = [saved(n, Sound(x, rate_hz)) for n, x in zip(VERSIONS, versions, strict=True)]
        own = {original.sha256, known.sha256}
        selves = {member.speaker for member in members if member.source.sha256 in own}
        strangers = [member for member in members if member.speaker not in selves]
        try:
            speakers, attempts = _attempts(probes, known, strangers, runtime)
        finally:
            for source in made:
                runtime.cache.forget(source.sha256)
    return Recognition(speakers, attempts, [] if other else [ONE_RECORDING])


def _attempts(
    probes: list[Source], known: Source, members: list[Member], runtime: Runtime
) -> tuple[int, list[Attempt]]:
    sources = [member.source for member in members]
    band_hz = long_term.shared_band([probes[0], known], sources, runtime)
    ranks: list[dict[str, int]] = [{} for _ in probes]
    for system in dict.fromkeys([best_system(runtime), "mfcc"]):
        index = enrol(members, system, band_hz, runtime)
        index = index.including(Member(known, SPEAKER, ""), runtime)
        for probe, places in zip(probes, ranks, strict=True):
            leads = rank(probe, index, runtime).leads
            places[system] = next(lead.rank for lead in leads if lead.speaker == SPEAKER)
    attempts = []
    for probe, places in zip(probes, ranks, strict=True):
        try:
            result = compare(
                [probe], {"speaker": [known]}, members, Settings(simulate=False), runtime
            )
        except Refusal as refusal:
            attempts.append(Attempt(probe.name, places, None, {}, str(refusal)))
            continue
        (finding,) = result.findings
        systems = {system.title: system.log10_lr for system in finding.systems}
        reason = finding.no_lr.text if finding.no_lr else ""
        attempts.append(Attempt(probe.name, places, finding.log10_lr, systems, reason))
    return len(leads), attempts
