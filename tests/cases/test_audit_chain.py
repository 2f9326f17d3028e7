import pytest
from django.core.management import call_command
from django.db import IntegrityError, connection, transaction

from cases import audit, casework, integrity
from cases.models.audit import AuditDetail, AuditEvent
from cases.models.recording import Recording
from tests.fixtures.lab import drop_audit_guard


def problems():
    return " ".join(integrity.check().problems)


def raw(sql):
    with connection.cursor() as cursor:
        cursor.execute(sql)


@pytest.fixture
def unguarded(case):
    # PostgreSQL will not alter a table while checks on it are pending.
    connection.check_constraints()
    drop_audit_guard()


def test_an_untouched_lab_verifies(questioned):
    audit.record(None, "trial", "tried", changes={"numbers": (-0.0, [1e16, 1e-7, 3])})
    assert problems() == ""


@pytest.mark.parametrize(
    "sql", ["UPDATE cases_auditevent SET sentence = 'x'", "DELETE FROM cases_auditevent"]
)
def test_the_database_refuses_to_change_events(case, sql):
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        raw(sql)


def test_an_altered_event_is_found(unguarded):
    raw("UPDATE cases_auditevent SET sentence = 'did nothing' WHERE id = 2")
    assert "event 2 has been altered" in problems()


def test_a_removed_event_is_found(unguarded):
    raw("DELETE FROM cases_auditevent WHERE id = 2")
    assert "broken between events 1 and 3" in problems()


def test_a_cut_tail_is_found_by_an_earlier_verification(unguarded):
    audit.record(None, "trial", "did something awkward")
    integrity.keep(None, integrity.check())
    raw(f"DELETE FROM cases_auditevent WHERE id >= {audit.head()[0] - 1}")
    assert "the head noted in the verification" in problems()


def test_altered_or_removed_values_are_found(case):
    AuditDetail.objects.filter(event__action="case.open").update(changes={"reference": [None, "X"]})
    AuditDetail.objects.filter(event__action="case.propositions").delete()
    assert "have been altered" in problems()
    assert "have been removed" in problems()


def test_what_people_type_stays_out_of_the_chain(analyst):
    casework.open_case(analyst, reference="R v Quux", title="Quux's call")
    assert "Quux" not in str([audit.hashed_fields(e) for e in AuditEvent.objects.all()])


def test_a_damaged_file_makes_the_command_fail(questioned, capsys):
    original = questioned.path.read_bytes()
    questioned.path.chmod(0o600)
    try:
        questioned.path.write_bytes(original[:-1] + b"?")
        with pytest.raises(SystemExit, match="1"):
            call_command("verify")
    finally:
        questioned.path.write_bytes(original)
    assert f"(recording {questioned.pk}) has been altered" in capsys.readouterr().out


def test_a_swapped_exhibit_is_found(questioned, known):
    Recording.objects.filter(pk=known.pk).update(sha256=questioned.sha256)
    assert f"Recording {known.pk} is gone, or is not the file" in problems()
