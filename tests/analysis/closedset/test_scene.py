from pathlib import Path

import pytest

from analysis.closedset.scene import Marks, arrange
from analysis.errors import Refusal
from analysis.sources import Source
from analysis.spans import Span

CALL = Source(Path("call.wav"), "0" * 64, "call.wav")


def spans(*pairs):
    return [Span(*pair) for pair in pairs]


def scene(a=((0, 10),), b=((10, 20),), disputed=((30, 32),), **qualities):
    marked = {name: spans(*pairs) for name, pairs in qualities.items()}
    return arrange([Marks(CALL, {"A": spans(*a), "B": spans(*b)}, spans(*disputed), **marked)])


def turns(found, name):
    return {(turn.source.spans, turn.distance, turn.effort) for turn in found.candidates[name]}


def test_disputed_and_overlapping_speech_is_nobodys_own():
    found = scene(b=[(8, 20)], disputed=[(2, 4)])
    assert [turn.source.spans for turn in found.candidates["A"]] == [((0, 2),), ((4, 8),)]
    assert turns(found, "B") == {(((10, 20),), "near", "normal")}


def test_a_turn_is_split_where_its_distance_or_voice_changes():
    assert turns(scene(far=[(0, 6)], shouted=[(8, 10)]), "A") == {
        (((0, 6),), "far", "normal"),
        (((6, 8),), "near", "normal"),
        (((8, 10),), "near", "shouted"),
    }


def test_words_marked_one_by_one_are_joined_into_turns():
    words = [(start, start + 0.75) for start in range(8)]
    assert [len(turn.source.spans) for turn in scene(a=words).candidates["A"]] == [4, 4]


def test_disputed_stretches_come_in_time_order_with_their_distance():
    found = scene(
        disputed=[(60, 62), (50, 52), (40, 42), (30, 32)],
        far=[(40, 42), (50, 51)],
        unknown_distance=[(60, 62)],
    )
    assert [turn.distance for turn in found.disputed] == ["near", "far", None, None]


@pytest.mark.parametrize(
    ("marks", "cause"),
    [
        ({"b": [(0, 10)]}, "A has no speech of their own"),
        ({"disputed": []}, "disputed stretches, not 0"),
        ({"disputed": [(30, 500)]}, "over 120 s"),
        ({"far": [(40, 50)]}, "nobody's speech"),
    ],
)
def test_marks_that_make_no_case_are_refused(marks, cause):
    with pytest.raises(Refusal, match=cause):
        scene(**marks)
