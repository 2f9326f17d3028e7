import os
from pathlib import Path

import pytest

from analysis.cache import FeatureCache
from analysis.runtime import Runtime


@pytest.fixture(scope="session")
def shared():
    """The folder of outside test data."""
    folder = Path(os.environ.get("FVCLAB_TEST_DATA") or Path(__file__).parents[2] / "shared")
    if not (folder / "speech").is_dir():
        pytest.skip(f"no test data at {folder}: set FVCLAB_TEST_DATA")
    return folder.resolve()


@pytest.fixture(scope="session")
def speaker_model(shared):
    return shared / "models" / "campplus-zh-en"


@pytest.fixture(scope="session")
def runtime(tmp_path_factory):
    """No speaker model, and one cache for the whole run."""
    return Runtime(FeatureCache(tmp_path_factory.mktemp("features")))
