import pytest

from tests.fixtures.reports import BY_EAR, drafted, qualify


@pytest.fixture
def expert(analyst, questioned, known):
    """The analyst, qualified, with both exhibits marked."""
    qualify(analyst)
    return analyst


@pytest.fixture
def by_ear(expert, case):
    return drafted(expert, case, **BY_EAR)
