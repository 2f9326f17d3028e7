import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.conditions.recipe import Clip, Codec, Noise, Recipe, Room
from analysis.errors import Refusal
from analysis.spans import Span

PAUSES = (Clip("a" * 64, 0, (Span(1.0, 2.5),)),)
FULL = Recipe(
    rate_hz=8000,
    room=Room(0.6, -3),
    response=Clip("b" * 64),
    band_hz=(300, 3400),
    eq_db=(0, 1, 2, 3, 2, 1, 0),
    noise=Noise(12, tuple(range(-20, 0)), 6, 2, PAUSES),
    codecs=(Codec("amr", 7.4), Codec("alaw")),
    lost_share=0.02,
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["snr_db", "name", "sha256", "rt60_s"]), inner)
    ),
    max_leaves=5,
)


def test_a_recipe_survives_json():
    assert Recipe.from_json(json.loads(json.dumps(FULL.as_json()))) == FULL


def test_the_key_follows_the_content_and_not_its_spelling():
    assert Recipe(room=Room(1, 0)).key == Recipe(room=Room(1.0, -0.0)).key
    assert Recipe(codecs=(Codec("gsm"),)).key == Recipe(codecs=(Codec("gsm", 13),)).key
    assert Recipe(room=Room(1)).key != Recipe(room=Room(1.1)).key


def test_leaving_out_the_pauses_keeps_their_spectrum():
    shareable = FULL.without_pauses()
    assert shareable.clips == (FULL.response,)
    assert shareable.noise.spectrum_db == FULL.noise.spectrum_db


def test_the_passband_is_the_narrowest_that_any_step_allows():
    assert Recipe(codecs=(Codec("gsm"),)).passband_hz((80, 7000)) == (80, 4000)
    assert FULL.passband_hz((80, 7000)) == (300, 3400)


@pytest.mark.parametrize(
    ("stored", "cause"),
    [
        ({"room": {"rt60_s": 40}}, "reverberation time"),
        ({"noise": {"snr_db": float("nan")}}, "signal-to-noise"),
        ({"band_hz": [900, 1200]}, "upper edge"),
        ({"codecs": [{"name": "flac"}]}, "no codec 'flac'"),
        ({"codecs": [{"name": "amr", "kbps": 9}]}, "no 9 kbit/s mode"),
        ({"response": {"sha256": "../file"}}, "SHA-256"),
        ({"reverb": 1}, "reverb"),
    ],
)
def test_a_bad_recipe_is_refused_by_its_cause(stored, cause):
    with pytest.raises(Refusal, match=cause):
        Recipe.from_json(stored)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sampled_from(sorted(FULL.as_json())), JSON)
def test_any_field_gives_a_recipe_or_a_refusal(name, value):
    try:
        recipe = Recipe.from_json({name: value})
    except Refusal:
        return
    assert recipe.describe()
    assert Recipe.from_json(recipe.as_json()).key == recipe.key
