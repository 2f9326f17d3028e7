import pytest

from analysis.manifest import read_manifest


@pytest.fixture(scope="session")
def members(synthetic_manifest):
    return read_manifest(synthetic_manifest).checked()
