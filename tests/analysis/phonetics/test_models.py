import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

from analysis.phonetics.count_models import DirichletMultinomial, PoissonGamma
from analysis.phonetics.mvkd import fit_mvkd_to_tokens
from analysis.tables import read_table

ONE = np.ones(1)


def test_mvkd_gives_the_published_values(shared):
    expected = json.loads((shared / "reference/lr/expected.json").read_text())["two_level_glass"]
    rows = read_table(shared / "reference/lr/glass.csv").rows
    values = np.array([[row.number(name.lower()) for name in expected["features"]] for row in rows])
    model = fit_mvkd_to_tokens(values, np.array([row["item"] for row in rows]))
    others = np.array([values[6:12].mean(0), values[18:24].mean(0)])
    found = model.log_lr(values[None, :6].mean(1), 6 * ONE, others, np.full(2, 6))
    assert np.exp(found[0]) == pytest.approx(expected["published"]["mvkd"], rel=1e-6)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.floats(-1e4, 1e4), st.floats(-1e4, 1e4), st.integers(1, 50), st.integers(1, 50))
def test_mvkd_is_symmetric_and_finite_however_far_out(first, second, n, m):
    random, sources = np.random.default_rng(0), np.repeat(np.arange(20), 5)
    model = fit_mvkd_to_tokens(
        random.normal(size=(20, 2))[sources] + random.normal(size=(100, 2)), sources
    )
    x, y = np.full((1, 2), first), np.full((1, 2), second)
    there, back = model.log_lr(x, n * ONE, y, m * ONE), model.log_lr(y, m * ONE, x, n * ONE)
    assert np.isfinite(there).all()
    assert there == pytest.approx(back, rel=1e-6, abs=1e-4)


def test_poisson_gamma_is_the_integral_over_rates():
    def evidence(*observed):
        def density(rate):
            counts = [stats.poisson.pmf(n, rate * minutes) for n, minutes in observed]
            return stats.gamma.pdf(rate, 3, scale=2) * np.prod(counts)

        return integrate.quad(density, 0, 80)[0]

    expected = evidence((9, 1), (22, 2)) / (evidence((9, 1)) * evidence((22, 2)))
    found = PoissonGamma(3, 0.5).log_lr(9 * ONE, ONE, 22 * ONE, 2 * ONE)
    assert np.exp(found[0, 0]) == pytest.approx(expected)


def test_dirichlet_multinomial_is_the_posterior_over_the_prior_predictive():
    alpha, first, second = np.array([2.0, 0.5, 1]), np.array([1, 6, 0]), np.array([2, 9, 1])
    law = stats.dirichlet_multinomial
    expected = law.logpmf(first, alpha + second, 7) - law.logpmf(first, alpha, 7)
    assert DirichletMultinomial(alpha).log_lr(first[None], second[None]) == pytest.approx(expected)


def test_the_priors_are_recovered_from_a_population():
    random = np.random.default_rng(0)
    rates = PoissonGamma.fit(random.poisson(2 * random.gamma(3, 2, 4000)), np.full(4000, 2.0))
    shares = DirichletMultinomial.fit(random.multinomial(20, random.dirichlet([3, 1], 4000)))
    assert (rates.shape, rates.rate) == pytest.approx((3, 0.5), rel=0.1)
    assert shares.alpha == pytest.approx([3, 1], rel=0.1)


def test_nothing_heard_is_no_evidence():
    model = DirichletMultinomial(np.array([2.0, 1]))
    assert model.log_lr(np.zeros((1, 2)), np.array([[5, 1]])) == pytest.approx(0)
