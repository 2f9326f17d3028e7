"""Who may stand in the population: enough speakers, and nobody from the case."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from analysis.cache import digest
from analysis.comparison.design import LEAST_SPEAKERS
from analysis.comparison.results import Exclusion
from analysis.comparison.survey import KEY as SURVEY_KEY
from analysis.comparison.survey import Survey, shared_audio, survey
from analysis.errors import Caveat, Refusal
from analysis.runtime import Runtime
from analysis.sources import Member, Source

Surveyed = tuple[Member, Survey]
EXHIBITS_A_TASK = 24


def surveyed(members: Sequence[Member], runtime: Runtime) -> list[Surveyed]:
    """In an order of their own, so that a manifest's order changes no result."""
    require_speakers(members)
    ordered = sorted(members, key=lambda m: (m.speaker, m.session, m.source.sha256, m.source.spans))
    sources = [member.source for member in ordered]
    surveys = survey(sources, runtime, stage="Finding the population's speech")
    return list(zip(ordered, surveys, strict=True))


def paired_speakers(members: Sequence[Member], *, known_sessions: int = 1) -> int:
    """How many speakers can give a questioned recording and known ones from other occasions."""
    questioned, known = defaultdict(set), defaultdict(set)
    for member in members:
        if member.condition != "known":
            questioned[member.speaker].add(member.session)
        if member.condition != "questioned":
            known[member.speaker].add(member.session)
    return sum(
        any(len(known[speaker] - {session}) >= known_sessions for session in sessions)
        for speaker, sessions in questioned.items()
    )


def require_speakers(members: Sequence[Member], *, after: str = "") -> None:
    count = paired_speakers(members)
    if count < LEAST_SPEAKERS:
        marked = any(member.condition for member in members)
        raise Refusal(
            f"The population has {count} speaker{'s' * (count != 1)} with two recording sessions"
            f"{', one in each condition' * marked}{after}, and validation needs at least "
            f"{LEAST_SPEAKERS}. Add speakers or widen the population."
        )


def screen(
    members: Sequence[Member],
    exhibits: Sequence[Source],
    case_speakers: Sequence[str],
    runtime: Runtime,
) -> tuple[list[Surveyed], list[Exclusion], list[Caveat]]:
    """The usable members, less the case's own speakers: those named, and those whose recordings
    hold an exhibit's very audio. A voice that only sounds alike stays in."""
    unknown = sorted(set(case_speakers) - {member.speaker for member in members})
    if unknown:
        raise Refusal(
            f"The population has no speaker called {unknown[0]} to take out. Check the name."
        )
    reasons = dict.fromkeys(case_speakers, "Named as a person in the case.")
    everyone = surveyed([member for member in members if member.speaker not in reasons], runtime)
    usable = [(member, found) for member, found in everyone if not found.problem]
    for exhibit, holders in zip(exhibits, owners(exhibits, usable, runtime), strict=True):
        for member in holders:
            reason = f"{member.source.name} holds the same audio as {exhibit.name}."
            reasons.setdefault(member.speaker, reason)
    kept = [(member, found) for member, found in usable if member.speaker not in reasons]
    after = " once the case's own speakers and unusable recordings are taken out"
    require_speakers([member for member, _ in kept], after=after)

    excluded = [Exclusion(speaker, reason) for speaker, reason in sorted(reasons.items())]
    caveats = [
        Caveat(
            "case_speaker_removed",
            f"Speaker {each.speaker} was taken out of the population. {each.reason}",
        )
        for each in excluded
    ]
    problems = [found.problem for _, found in everyone if found.problem]
    if problems:
        text = (
            f"Reference recordings left out as unusable: {len(problems)}. The first: {problems[0]}"
        )
        caveats.append(Caveat("unusable_references", text))
    return kept, excluded, caveats


def owners(
    exhibits: Sequence[Source], members: Sequence[Surveyed], runtime: Runtime
) -> list[list[Member]]:
    """For each exhibit, the members whose recordings hold its audio."""
    sources = [member.source for member, _ in members]
    key = ["owners", SURVEY_KEY, digest([[s.sha256, s.channel, s.spans] for s in sources])]
    new = [exhibit for exhibit in exhibits if not runtime.cache.has(exhibit, key)]
    work = partial(shared_audio, seconds=sources, cache=runtime.cache)
    chunks = [new[at : at + EXHIBITS_A_TASK] for at in range(0, len(new), EXHIBITS_A_TASK)]
    tables = runtime.map(work, chunks, stage="Looking for the case's audio in the population")
    rows = dict(zip(new, (row for table in tables for row in table), strict=True))

    def holders(exhibit: Source) -> list[int]:
        return (rows[exhibit] if exhibit in rows else work([exhibit])[0]).nonzero()[0].tolist()

    found = [runtime.cache.get_json(each, key, partial(holders, each)) for each in exhibits]
    return [[members[n][0] for n in numbers] for numbers in found]
