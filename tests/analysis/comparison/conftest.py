import pytest

from analysis.comparison.compare import compare
from analysis.comparison.settings import Settings
from analysis.manifest import read_manifest
from analysis.sources import Source
from analysis.synthetic import record_all, voice

QUICK = {"systems": ("mfcc", "f0"), "simulate": False}


@pytest.fixture(scope="session")
def members(synthetic_manifest):
    return read_manifest(synthetic_manifest).checked()


@pytest.fixture(scope="session")
def takes(tmp_path_factory):
    """Strangers to the population: a man on three occasions, another man, and two women."""
    folder = tmp_path_factory.mktemp("takes")
    wanted = {
        "call": (voice(22), 1),
        "interview": (voice(22), 2),
        "second interview": (voice(22), 3),
        "other man": (voice(23), 2),
        "woman": (voice(0, sex="F"), 1),
        "other woman": (voice(1, sex="F"), 2),
    }
    recorded = record_all(list(wanted.values()), seconds=10)
    return {
        name: Source.of(take.write(folder / f"{name}.wav"))
        for name, take in zip(wanted, recorded, strict=True)
    }


@pytest.fixture(scope="session")
def run(members, runtime):
    def run(questioned, known, population=members, runtime=runtime, **settings):
        suspects = known if isinstance(known, dict) else {"suspect": known}
        return compare(questioned, suspects, population, Settings(**QUICK | settings), runtime)

    return run
