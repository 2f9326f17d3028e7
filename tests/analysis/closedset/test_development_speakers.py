from pathlib import Path

from analysis.closedset.stand_ins import choose_speakers
from analysis.sources import Member, Source


def member(speaker, session, distance="", audio=None):
    name = f"{speaker}{session}{distance}"
    source = Source(Path(name), audio or name, name)
    return Member(source, speaker, session, metadata={"distance": distance})


def names(sources):
    return {distance: [source.name for source in each] for distance, each in sources.items()}


def test_mock_utterances_come_from_another_recording_session():
    population = [member("a", "1"), member("a", "2"), member("once", "1")]
    population += [member("copied", session, audio="same bytes") for session in "12"]
    (speaker,) = choose_speakers(population, ["near", "far"])
    assert names(speaker.speech) == {"near": ["a1"], "far": ["a1"]}
    assert names(speaker.mocks) == {"near": ["a2"], "far": ["a2"]}


def test_recordings_made_at_both_distances_keep_their_own():
    population = [member("a", session, where) for session in "12" for where in ("near", "far")]
    population += [member("never far", session, "near") for session in "12"]
    (speaker,) = choose_speakers(population, ["near", "far"])
    assert names(speaker.speech) == {"near": ["a1near"], "far": ["a1far"]}
    assert names(speaker.mocks) == {"near": ["a2near"], "far": ["a2far"]}
