import os
from pathlib import Path

import pytest

from analysis.cache import FeatureCache
from analysis.runtime import Runtime

pytest_plugins = [f"tests.fixtures.{name}" for name in ("lab", "browser", "site", "servers")]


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


@pytest.fixture(scope="session")
def synthetic_manifest(tmp_path_factory):
    """22 synthetic men, two recording sessions each."""
    from analysis.synthetic import write_corpus

    folder = tmp_path_factory.mktemp("synthetic")
    return write_corpus(folder, speakers=22, sessions=2, seconds=10, seed=0)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI has everything that the tests need, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
    return report
