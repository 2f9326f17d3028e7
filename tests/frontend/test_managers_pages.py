import csv
import io
from datetime import date

from cases import audit, casework
from cases.models.audit import AuditEvent


def test_the_trail_reads_as_sentences_with_before_and_after(client, manager, analyst, case):
    casework.change_details(analyst, case, title="<b>Bomb</b> threat")
    client.force_login(manager)
    page = client.get(f"/cases/{case.pk}/audit/").text
    assert "<strong>Analyst</strong> changed the details" in page
    assert "<del>Threatening call</del> → &lt;b&gt;Bomb&lt;/b&gt; threat" in page
    assert "logged in" not in page


def test_the_trail_filters_and_pages(client, manager, analyst):
    for _ in range(60):
        audit.record(analyst, "trial", "tried")
    client.force_login(manager)
    first = client.get("/audit/", {"actor": analyst.pk, "action": "trial"}).context
    rest = client.get("/audit/", {"action": "trial", "before": first["older"]}).context
    assert (len(first["entries"]), len(rest["entries"]), rest["older"]) == (50, 10, None)
    assert client.get("/audit/", {"until": "2001-01-01"}).context["entries"] == []
    assert client.get("/audit/", {"since": "2999-01-01"}).context["entries"] == []
    assert client.get("/audit/", {"since": "2001-01-01", "until": "2999-01-01"}).context["entries"]


def test_the_export_holds_the_whole_chain(client, manager, case):
    client.force_login(manager)
    text = client.get("/audit/events.csv").getvalue().decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert len(rows) == AuditEvent.objects.count()
    assert [row["previous_sha256"] for row in rows[1:]] == [row["sha256"] for row in rows[:-1]]


def test_an_analyst_cannot_read_the_trail(client, analyst, case):
    client.force_login(analyst)
    assert client.get(f"/cases/{case.pk}/audit/").status_code == 403


def test_the_dashboard_puts_the_soonest_due_first(client, manager, analyst, case):
    late = casework.open_case(analyst, reference="FVC-0", due_on=date(2001, 1, 1))
    casework.open_case(None, reference="Nobody's")
    client.force_login(manager)
    context = client.get("/dashboard/", {"person": analyst.pk}).context
    assert list(context["page"]) == [late, case]
    assert (context["counts"]["open"], context["counts"]["overdue"]) == (3, 1)
