import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.errors import Refusal
from analysis.spans import Span, clock, intersect, merge, parse_spans, subtract

spans = st.lists(st.builds(lambda a, n: Span(a, a + n), st.integers(0, 60), st.integers(0, 15)))


def seconds(found):
    return {second for start, end in found for second in range(start, end)}


@settings(derandomize=True, deadline=None)
@given(spans, spans)
def test_span_arithmetic_agrees_with_sets(a, b):
    assert seconds(merge(a)) == seconds(a)
    assert seconds(subtract(a, b)) == seconds(a) - seconds(b)
    assert seconds(intersect(a, b)) == seconds(a) & seconds(b)


@pytest.mark.parametrize(
    "text", ["5-20.5; 1:10-1:45", "5 – 20,5\n70 to 105", "0:05-0:20.5, 0:01:10-1:45;"]
)
def test_ranges_are_read_as_people_type_them(text):
    assert parse_spans(text) == [Span(5, 20.5), Span(70, 105)]


@pytest.mark.parametrize("text", ["5", "5-10,20-30", "a-b"])
def test_what_is_not_plainly_a_range_is_refused(text):
    with pytest.raises(Refusal, match="not a time range"):
        parse_spans(text)


@settings(derandomize=True, deadline=None)
@given(st.floats(0, 40_000))
def test_a_printed_time_reads_back(time_s):
    (span,) = parse_spans(f"0-{clock(time_s, decimals=3)}")
    assert span.end_s == pytest.approx(time_s, abs=0.00051)
