"""Working a case by ear through the API alone, in blind order, up to an issued report."""

import pytest
from django.test import Client

from cases import accounts, casework, tokens
from tests.fixtures.lab import run_jobs


def caller(user):
    token = tokens.issue(user, user, label="Test", scope="full")
    client = Client(headers={"Authorization": f"Token {token}"})

    def call(method, path, expect=(200, 201, 202, 204), **body):
        options = {} if method == "get" else {"data": body, "content_type": "application/json"}
        reply = getattr(client, method)(f"/api/v1/{path}", **options)
        assert reply.status_code in expect, reply.getvalue()
        return reply.json() if reply.get("Content-Type") == "application/json" else reply

    return call


def rate(call, case, recording):
    form = call("post", f"cases/{case.pk}/assessments/", recording=recording.pk)["id"]
    token = {"variable": "h", "variant": "dropped", "start_s": 1, "end_s": 1.2, "word": "house"}
    entries = {"degrees": {"nasal": 2}, "rest_neutral": True, "add_tokens": [token]}
    call("patch", f"assessments/{form}/", **entries)
    return call("post", f"assessments/{form}/lock/")


@pytest.fixture
def blind_case(analyst, case, questioned, known):
    casework.change_details(analyst, case, blind_order=True)
    return case


def test_blind_order_holds_until_the_questioned_voice_is_described(
    analyst, blind_case, questioned, known
):
    call = caller(analyst)
    for path in ("", "original/", "samples/"):
        assert call("get", f"recordings/{known.pk}/{path}", [403])["error"]["code"] == "blinded"
    listed = call("get", f"cases/{blind_case.pk}/recordings/?role=known")["results"]
    assert [row["triage"] for row in listed] == [None]
    assert rate(call, blind_case, questioned)["ratings"]["nasal"] == {"degree": 2}
    assert call("get", f"recordings/{known.pk}/")["triage"]
    call("get", f"cases/{blind_case.pk}/reports/", [403])


def test_a_bad_entry_undoes_the_whole_patch(analyst, case, questioned):
    call = caller(analyst)
    form = call("post", f"cases/{case.pk}/assessments/", recording=questioned.pk)["id"]
    call("patch", f"assessments/{form}/", [400], degrees={"nasal": 1, "denasal": 9})
    assert call("get", f"assessments/{form}/")["ratings"] == {}


def test_a_report_goes_from_forms_to_issue(analyst, reviewer, case, questioned, known):
    accounts.change_user(analyst, analyst, qualifications="A doctorate in phonetics.")
    call, second, at = caller(analyst), caller(reviewer), f"cases/{case.pk}/"
    for recording in (questioned, known):
        rate(call, case, recording)
    reasons = {"similarity": "Both are nasal.", "typicality": "That is fairly common."}
    call("post", f"{at}judgements/", questioned=questioned.pk, direction="same", **reasons)
    call("patch", f"{at}opinion/", basis="judgement", favours="first", strength="weak", **reasons)
    report = f"reports/{call('post', f'{at}reports/')['id']}/"
    run_jobs()
    assert call("get", report)["standing"]["stale"] == []
    call("post", f"{report}steps/", step="submit")
    call("post", f"{report}steps/", [400, 403], step="approve")
    second("post", f"{at}reveals/", what="forms", reason="To review the report")
    second("post", f"{report}steps/", step="approve")
    assert call("post", f"{report}steps/", step="issue")["state"] == "issued"
    assert call("get", f"{report}pdf/").getvalue().startswith(b"%PDF")
