import json
from dataclasses import asdict, replace

import pytest

from analysis.auditory.profile import suggested_population
from analysis.auditory.protocols import Protocol, parse_scale
from analysis.auditory.search import search
from analysis.auditory.variables import ENGLISH
from analysis.auditory.vpa import BUILT_IN, SIMPLIFIED, VPA_27, VPA_32
from analysis.errors import Refusal
from analysis.labels.tiers import Item

VARIABLES = {variable.key: variable for variable in ENGLISH}


def test_the_protocols_have_their_published_sizes():
    sizes = [sum(not s.optional for s in p.settings) for p in (VPA_32, VPA_27, SIMPLIFIED)]
    assert sizes == [32, 27, 10]
    assert VPA_27.setting("nasal_escape").degrees == (0, 4, 5, 6)
    assert SIMPLIFIED.reading(SIMPLIFIED.setting("labial"), -1) == "−1 spread"


@pytest.mark.parametrize("protocol", BUILT_IN.values(), ids=str)
def test_a_protocol_survives_storage(protocol):
    assert Protocol.from_dict(json.loads(json.dumps(asdict(protocol)))) == protocol


def test_degrees_compare_only_where_they_mean_the_same():
    assert not VPA_32.comparable(VPA_27)
    first, *rest = VPA_32.settings
    narrowed = replace(VPA_32, settings=(replace(first, degrees=(0, 1)), *rest))
    assert VPA_32.comparable(narrowed) == {setting.key for setting in rest}


def test_a_bad_scale_names_its_line():
    with pytest.raises(Refusal, match="Line 3"):
        parse_scale("0 neutral\n\nslight")


@pytest.mark.parametrize(
    ("key", "typed", "variant"),
    [
        ("t", "ʔ", "[ʔ]"),
        ("h", " Dropped", "dropped"),
        ("FACE", "e:", "[eː]"),
        ("FACE", "/ɛə/", "[ɛə]"),
        ("elision", "[t] or [d]", "[t] or [d]"),
        ("address", "Boss", "boss"),
    ],
)
def test_one_variant_has_one_spelling(key, typed, variant):
    assert VARIABLES[key].variant(typed) == variant


def test_a_closed_variable_refuses_other_variants():
    with pytest.raises(Refusal, match=r"Use \[t\]"):
        VARIABLES["t"].variant("T")


def test_search_finds_words_patterns_and_phrases():
    items = [Item(0, 3, "Well, you know, I’m GOING."), Item(3, 3.4, "nothing")]
    hits = [(hit.word, hit.exact) for hit in search(items, '*ing "you know" i\'m [')]
    assert hits == [("you know", False), ("I’m", False), ("GOING", False), ("nothing", True)]


def test_what_is_unclear_does_not_narrow_the_population():
    suggested = suggested_population({"sex": "unclear", "language": "Welsh"})
    assert (suggested["name"], suggested["is_language"]) == ("Speakers of Welsh", "Welsh")
    assert "is_sex" not in suggested
