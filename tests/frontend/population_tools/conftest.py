import pytest

from analysis.lineup.samples import cut_samples
from cases.jobs.kinds import cut_lineup
from cases.lineups import building, links, listening
from cases.samples import current_sample
from tests.fixtures.lab import run_jobs


@pytest.fixture
def lineup(analyst, known, corpus):
    """Five foils proposed, for samples of 3 s."""
    row = building.request_lineup(
        analyst, current_sample(known), corpus, description="A flat voice", foil_count=5, seconds=3
    )
    run_jobs()
    row.refresh_from_db()
    return row


@pytest.fixture(scope="session")
def cuttings():
    return {}


@pytest.fixture
def cut_once(cuttings, monkeypatch):
    """Samples are really cut, but the same ones only once in a run."""

    def once(sources, from_s, seconds, runtime):
        key = repr((sources, from_s, seconds))
        if key not in cuttings:
            cuttings[key] = cut_samples(sources, from_s, seconds, runtime)
        return cuttings[key]

    monkeypatch.setattr(cut_lineup, "cut_samples", once)


@pytest.fixture
def cut(analyst, lineup, cut_once):
    foils = {row["speaker"]: 0 for row in lineup.proposal["candidates"] if row["proposed"]}
    row = building.request_cut(analyst, lineup, foils)
    run_jobs()
    row.refresh_from_db()
    return row


@pytest.fixture
def mock_panel(analyst, cut):
    """Has one mock witness choose each of the voices given, by number."""

    def answer(numbers):
        tokens = links.invite_mock_witnesses(analyst, cut.lineup, len(numbers))
        for token, number in zip(tokens, numbers, strict=True):
            browser = listening.begin(token, "")
            order = listening.find(token, browser).order
            for place in range(1, len(order) + 1):
                listening.note_heard(token, browser, place)
            listening.answer(token, browser, order.index(number) + 1, 20, "")

    return answer
