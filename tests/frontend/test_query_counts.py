import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from benchmarks import large_lab, load
from cases import tokens
from cases.models.case import Case
from cases.models.user import User


def query_counts(client, monkeypatch, cases, rows_a_case):
    monkeypatch.setattr(large_lab, "RECORDINGS_A_CASE", rows_a_case)
    monkeypatch.setattr(large_lab, "EVENTS_A_CASE", rows_a_case)
    counts = {}
    with transaction.atomic():
        large_lab.fill(cases)
        manager, case = User.objects.get(username="user0"), Case.objects.last()
        header = {"Authorization": f"Token {tokens.issue(None, manager, label='T', scope='read')}"}
        client.force_login(manager)
        for path in load.STAFF_PATHS + load.MANAGER_PATHS:
            # A search that finds nothing has no rows to look up.
            url = (
                path.format(case.pk)
                .replace("FVC-77", "FVC")
                .replace("actor=9&action=form.edit", "")
            )
            client.get(url, headers=header)
            with CaptureQueriesContext(connection) as queries:
                assert client.get(url, headers=header).status_code == 200
            counts[path] = len(queries)
        client.logout()
        transaction.set_rollback(True)
    return counts


@pytest.mark.django_db
def test_no_page_or_list_asks_more_of_the_database_as_rows_grow(client, monkeypatch):
    assert query_counts(client, monkeypatch, 2, 5) == query_counts(client, monkeypatch, 30, 12)
