import pytest
from scipy.stats import binomtest

from analysis.auditory.comparison import compare_settings, compare_variables, describe_count
from analysis.auditory.counts import Counts, rate, share
from analysis.auditory.typicality import middle_degree
from analysis.auditory.variables import ENGLISH
from analysis.auditory.vpa import VPA_32


def occasion(speech_s=60, **counts):
    return Counts("", "", None, speech_s, counts)


@pytest.mark.parametrize(("count", "total"), [(0, 1), (0, 12), (3, 12), (12, 12), (81, 263)])
def test_shares_have_wilsons_interval(count, total):
    expected = binomtest(count, total).proportion_ci(method="wilson")
    assert (share(count, total).low, share(count, total).high) == pytest.approx(expected)


@pytest.mark.parametrize(("count", "low", "high"), [(0, 0, 3.689), (10, 4.795, 18.390)])
def test_rates_have_the_tabulated_poisson_interval(count, low, high):
    found = rate(count, 120)
    assert (found.low, found.high) == pytest.approx((low / 2, high / 2), abs=1e-3)


@pytest.mark.parametrize(
    ("degrees", "middle"), [([1, 2], 1), ([-1, 1], 0), ([-1, 0], 0), ([0, 3, 3], 3), ([0, 4], 0)]
)
def test_a_split_median_is_the_degree_nearer_neutral(degrees, middle):
    assert middle_degree(degrees) == middle


def test_none_heard_differs_from_not_examined():
    (table,) = compare_variables(ENGLISH, [occasion(laughter={})], [occasion()], [])
    assert describe_count(table.variable, table.rows[0].questioned) == "0: 0.0 a minute (0.0–3.7)"
    assert describe_count(table.variable, table.rows[0].known) == "not examined"


def test_a_rate_is_over_only_the_speech_in_which_it_was_counted():
    known = [occasion(30, filled_pause={"um": 3}), occasion(600, h={"[h]": 1})]
    tables = {t.variable.key: t for t in compare_variables(ENGLISH, [], known, [])}
    assert tables["filled_pause"].rows[0].known.estimate.value == 6


def test_speakers_with_few_tokens_stay_out_of_the_population():
    population = [[occasion(h={"[h]": 10 - n, "dropped": n})] for n in (0, 1, 2, 3, 9)]
    population.append([occasion(h={"dropped": 2})])
    questioned = [occasion(h={"[h]": 1, "dropped": 4})]
    (table,) = compare_variables(ENGLISH, questioned, [occasion(h={"[h]": 30})], population)
    dropped = table.rows[1]
    assert dropped.population.median == pytest.approx(0.2)
    assert (dropped.questioned.in_population.count, dropped.questioned.in_population.base) == (1, 5)
    assert dropped.apart
    (table,) = compare_variables(ENGLISH, [occasion(h={"dropped": 1})], [], population)
    assert table.rows[1].questioned.in_population.count == 2


def test_an_unrated_reference_speaker_is_not_taken_for_neutral():
    population = [{"nasal": 2}, {"nasal": 0}, {"creaky": 1}]
    nasal, harsh = compare_settings(VPA_32, {"nasal": 2, "harsh": 1}, {"nasal": 1}, population)
    assert (nasal.questioned.in_population.count, nasal.questioned.in_population.base) == (1, 2)
    assert (nasal.gap, harsh.gap, harsh.questioned.in_population) == (1, None, None)
