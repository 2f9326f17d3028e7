from django.urls import reverse

from cases.listening import forms
from tests.fixtures.listening import blind, described, judged

HTML = {"headers": {"Accept": "text/html"}}


def test_a_closed_page_offers_the_reveal_and_returns_there(client, reviewer, case, known):
    blind(case)
    client.force_login(reviewer)
    sheet, reveal = (
        reverse("recording_sheet", args=[known.pk]),
        f"/cases/{case.pk}/listening/reveal/",
    )
    closed = client.get(sheet, **HTML)
    assert closed.status_code == 403
    assert f'name="next" value="{sheet}"' in closed.text
    assert client.post(reveal, {"what": "known"}).status_code == 400
    assert client.post(reveal, {"what": "known", "reason": "Review", "next": sheet}).url == sheet
    assert client.get(sheet).status_code == 200


def test_bad_entries_get_a_message_and_strangers_nothing(client, analyst, stranger, questioned):
    form = forms.start(analyst, questioned)
    url = reverse("listening_entry", args=[form.pk])
    client.force_login(analyst)
    for entry in (
        {"action": "degree", "key": "nasal", "value": "high"},
        {"action": "degree", "key": "nasel", "value": "1"},
        {"action": "token", "key": "t", "value": "t", "start_s": "nan", "end_s": "1"},
        {"action": "example", "key": "nasal"},
        {"action": "remove_token", "value": "9" * 30},
        {"action": "counted", "value": "inf"},
        {"action": "profile", "key": "sex", "value": "tall"},
        {"action": "note", "key": "nasal", "value": "late", "seen": 7},
    ):
        reply = client.post(url, {"seen": 0} | entry)
        assert (reply.status_code, reply["Content-Type"][:10]) == (400, "text/plain"), entry
    client.force_login(stranger)
    assert client.post(url, {"seen": 0, "action": "rest_neutral"}).status_code == 404
    form.refresh_from_db()
    assert form.edits == 0


def test_with_no_corpus_the_pages_say_so_and_text_stays_text(
    client, analyst, case, questioned, known
):
    form = described(analyst, questioned, {"nasal": 1}, sex="male", accent="=1+1<b>")
    described(analyst, known)
    judged(analyst, questioned)
    client.force_login(analyst)
    compared = client.get(reverse("listening_comparison", args=[case.pk])).text
    assert "No population data." in compared
    assert "=1+1&lt;b&gt;" in compared
    assert "no reference corpus" in client.get(reverse("listening_population", args=[form.pk])).text
    assert "'=1+1<b>" in client.get(reverse("listening_csv", args=[case.pk, "profiles"])).text
