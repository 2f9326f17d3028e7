import io

import pytest
import soundfile

from analysis.labels.textgrid import textgrid_text
from analysis.labels.tiers import Item, Tier
from cases.acoustics import measuring
from cases.markup import revisions
from cases.markup.importing import import_labels
from tests.analysis.phonetics.signals import MAN_HZ, RATE_HZ, vowel
from tests.fixtures.lab import add_exhibit, run_jobs

PHONES = Tier("phones", tuple(Item(n / 5, (n + 1) / 5, "a") for n in range(5)))


def add_tier(actor, recording, tier):
    head = revisions.current(recording)
    file = io.BytesIO(textgrid_text([tier], revisions.duration_s(recording)).encode())
    import_labels(
        actor, recording, file, filename="a.TextGrid", version=head.version if head else 0
    )


@pytest.fixture
def exhibits(analyst, case, tmp_path):
    """A held vowel on each side, labelled as five tokens."""
    found = []
    for role, f0_hz in (("questioned", 100), ("known", 125)):
        soundfile.write(tmp_path / f"{role}.wav", vowel(f0_hz, MAN_HZ, 1), RATE_HZ)
        found.append(add_exhibit(analyst, case, tmp_path / f"{role}.wav", role))
        add_tier(analyst, found[-1], PHONES)
    return found


@pytest.fixture
def measurement(analyst, case, exhibits):
    measuring.start_measurement(analyst, case)
    run_jobs()
    return measuring.newest(case)
