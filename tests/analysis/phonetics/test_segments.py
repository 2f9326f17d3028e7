import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.labels.read import read_labels
from analysis.labels.tiers import Item, Tier
from analysis.phonetics.candidates import candidate_tokens
from analysis.phonetics.segments import Timeline, segments_from_tiers, words_in
from analysis.phonetics.symbols import in_ipa
from analysis.spans import Span


def spoken(*words):
    """Tiers from ("word", "its phones"), at 0.1 s a phone."""
    word_items, phone_items = [], []
    for word, phones in words:
        first = len(phone_items)
        phone_items += [Item(n / 10, (n + 1) / 10, p) for n, p in enumerate(phones.split(), first)]
        word_items.append(Item(first / 10, len(phone_items) / 10, word))
    return [Tier("words", tuple(word_items)), Tier("phones", tuple(phone_items))]


@pytest.mark.parametrize(
    "labels",
    [
        ["SH", "IY1", "EY2", "S"],
        ["sh", "iy", "ey", "s"],
        ["S", "i", "eI", "s"],
        ["ʃ", "ˈi", "eɪ", "s"],
    ],
)
def test_each_notation_comes_to_the_same_ipa(labels):
    assert [in_ipa(labels)[label] for label in labels] == ["ʃ", "i", "eɪ", "s"]


def test_a_real_sampa_textgrid_gives_phones_in_their_words(shared):
    segments = segments_from_tiers(
        read_labels(shared / "reference/aligned/damon_set_test.TextGrid")
    )
    assert [p.text for p in segments.phones if p.word == "fried"] == ["f", "r", "aɪ", "d"]


def test_of_two_speakers_tiers_the_one_in_the_marked_stretches_is_taken():
    tiers = [Tier("A - phones", (Item(0, 5, "a"),)), Tier("B - phones", (Item(6, 7, "o"),))]
    assert [p.text for p in segments_from_tiers(tiers, [Span(5.5, 8)]).phones] == ["o"]


def test_candidates_are_the_places_where_a_variable_can_vary():
    tiers = spoken(
        ("um", "AH1 M"),
        ("the", "DH AH0"),
        ("thing", "TH IH1 NG"),
        ("waiting", "W EY1 T IH0 NG"),
        ("far", "F AA1 R"),
        ("hill", "HH IH1 L"),
        ("a", "AH0"),
        ("tie", "T AY1"),
    )
    found = {(c.variable, c.word) for c in candidate_tokens(segments_from_tiers(tiers))}
    assert {pair for pair in found if pair[0].islower() and pair[0].isascii()} == {
        ("filled_pause", "um"), ("dh", "the"), ("th", "thing"), ("t", "waiting"),
        ("ing", "waiting"), ("r", "far"), ("h", "hill"), ("l", "hill"),
    }  # fmt: skip
    assert {("FACE", "waiting"), ("START", "far")} <= found


def test_german_er_and_um_are_words():
    tiers = spoken(("er", "e 6"), ("und", "U n t"), ("um", "U m"), ("ähm", "E m"))
    assert [word.text for word in segments_from_tiers(tiers).fillers] == ["ähm"]


def test_a_transcribers_remarks_and_punctuation_are_not_words():
    assert words_in("Well, [laughs] it’s £5.50 -- (unclear) OK?") == ["well", "it's", "£5.50", "ok"]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.integers(0, 999), min_size=2, max_size=8, unique=True), st.integers(0, 998))
def test_joined_times_lead_back_to_the_file(edges, start):
    edges = sorted(edge / 10 for edge in edges)
    spans = [Span(*pair) for pair in zip(edges[::2], edges[1::2], strict=False)]
    timeline, token = (
        Timeline(spans, sum(s.duration_s for s in spans)),
        Span(start / 10, (start + 1) / 10),
    )
    joined = timeline.joined(*token)
    assert (joined is not None) == any(a <= token.start_s and token.end_s <= b for a, b in spans)
    assert joined is None or timeline.in_file(joined) == pytest.approx(token)
