import pytest

from cases import casework
from cases.markup.importing import BY_LABEL, import_labels
from tests.analysis.closedset.calls import write_call
from tests.fixtures.lab import add_exhibit


@pytest.fixture(scope="session")
def call(tmp_path_factory):
    return write_call(tmp_path_factory.mktemp("call"))


@pytest.fixture
def case(analyst):
    case = casework.open_case(analyst, reference="FVC-2", title="Emergency call", kind="disputed")
    casework.state_propositions(
        analyst, case, same_speaker="A spoke.", different_speaker="B spoke."
    )
    return case


@pytest.fixture
def marked(analyst, case, call):
    recording = add_exhibit(analyst, case, call[0], "questioned")
    with call[1].open("rb") as file:
        import_labels(analyst, recording, file, filename="call.txt", version=0, kind=BY_LABEL)
    return recording
