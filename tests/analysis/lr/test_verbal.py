from dataclasses import asdict
from math import log10

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.errors import Refusal
from analysis.verbal import (
    AFSP,
    NUMBERS_ONLY,
    Scale,
    format_log10,
    format_lr,
    parse_scale,
    rather_than,
    statement,
    strength,
    verbal,
)
from tests.analysis.lr.strategies import quick


@pytest.mark.parametrize(
    ("lr", "printed", "logarithm", "words"),
    [
        (1, "1", "0.00", "inconclusive"),
        (10, "10", "1.00", "weak"),
        (1 / 0.05, "20", "1.30", "moderate"),
        (99.7, "99", "1.999", "moderate"),
        (100.4, "100.4", "2.002", "moderately strong"),
        (0.491 / 0.0044, "110", "2.05", "moderately strong"),
        (3287, "3,200", "3.52", "strong"),
        (1e6, "1,000,000", "6.00", "very strong"),
        (2e6, "2,000,000", "6.30", "extremely strong"),
        (1 / 45, "1/45", "−1.65", "moderate"),
    ],
)
def test_worked_values(lr, printed, logarithm, words):
    value = log10(lr)
    assert (format_lr(value), format_log10(value), strength(value)) == (printed, logarithm, words)


@quick
@given(st.integers(0, 7), st.floats(-0.02, 0.02))
def test_a_printed_figure_stays_in_its_band_and_never_overstates(edge, nudge):
    value = abs(edge + nudge)
    printed = log10(float(format_lr(value).replace(",", "")))
    assert printed <= value + 1e-11
    assert strength(printed) == strength(float(format_log10(value))) == strength(-value)


def test_wording_names_the_supported_side():
    assert verbal(1.5) == "moderate support for the same-speaker proposition"
    assert verbal(-0.5) == "weak support for the different-speaker proposition"
    assert verbal(0) == "inconclusive"
    sides = rather_than("A", "B")
    assert verbal(-1.5, sides=sides) == "moderate support for B rather than A"
    assert statement(-2, sides=sides) == (
        "The evidence is about 100 times more probable if B was speaking than if A was speaking."
    )


def test_a_lab_may_have_its_own_scale_or_none():
    own = parse_scale("Ours", "2 no\n\n50\tsome\nmuch more\n")
    assert [strength(value, own) for value in (0.2, 1, 2)] == ["no", "some", "much more"]
    assert parse_scale(AFSP.name, AFSP.as_text()) == Scale.from_dict(asdict(AFSP)) == AFSP
    assert verbal(-2, NUMBERS_ONLY) == "a likelihood ratio of 1/100"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("weak\nstrong", "Line 1"),
        ("10 weak\n1,000 some\nstrong", "Line 2"),
        ("100 weak\n10 some\nstrong", "rise"),
        ("nan weak\nstrong", "rise"),
        ("10 weak", "last band"),
        ("10\nstrong", "no words"),
    ],
)
def test_a_faulty_scale_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        parse_scale("Ours", text)
