import io
import zipfile
from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from analysis.errors import Refusal
from analysis.spans import Span
from cases import retention, samples, storage
from cases.lineups import building, links, listening, record
from cases.models.audit import AuditEvent
from cases.models.lineup import Sitting
from tests.fixtures.lab import run_jobs


def invite(analyst, cut, witness="Witness A"):
    return links.invite_witness(analyst, cut.lineup, witness, "Memory is fading.")


def sit(token):
    """A browser that has begun and heard every voice, and all that it was sent."""
    client = Client()
    sent = [client.get(reverse("witness", args=[token]))]
    sent.append(client.post(reverse("witness_begin", args=[token]), follow=True))
    for place in range(1, 7):
        url = reverse("witness_voice", args=[token, place])
        sent += [client.get(url), client.post(url)]
    return client, sent


def test_each_listener_gets_their_own_order_and_hears_that_order(analyst, cut):
    tokens = links.invite_mock_witnesses(analyst, cut.lineup, 100)
    orders = [sitting.order for sitting in cut.sittings.all()]
    assert {order.index(0) for order in orders} == set(range(6))
    files = [storage.path(voice.sha256).read_bytes() for voice in cut.voices.all()]
    assert [reply.content for reply in sit(tokens[0])[1][2::2]] == [files[n] for n in orders[0]]


def test_a_link_works_once_in_one_browser_and_in_order(analyst, cut):
    token = invite(analyst, cut)
    page, first, second = (
        reverse("witness", args=[token]),
        *(reverse("witness_voice", args=[token, place]) for place in (1, 2)),
    )
    client = Client()
    assert [client.get(url).status_code for url in (page, page, first)] == [200, 200, 400]
    client.post(reverse("witness_begin", args=[token]))
    assert [client.get(url).status_code for url in (first, second)] == [200, 400]
    assert [Client().get(url).status_code for url in (page, first)] == [404, 404]
    answer = {"choice": 0, "confidence": 70}
    assert "Listen to every voice" in client.post(page, answer).text
    for place in range(1, 7):
        client.post(reverse("witness_voice", args=[token, place]))
    assert "Thank you" in client.post(page, answer).text
    assert client.post(page, {"choice": 1, "confidence": 100}).status_code == 404
    assert client.get(first).status_code == 404
    outcome = record.outcome(Sitting.objects.get())
    assert outcome == "Said that the voice was not present, with a confidence of 70%."
    assert AuditEvent.objects.filter(action="lineup.answer").count() == 1
    with pytest.raises(Refusal, match="Each gets one"):
        invite(analyst, cut, "witness a")


def test_expired_and_withdrawn_links_are_closed(analyst, cut):
    tokens = [invite(analyst, cut, name) for name in "AB"]
    first, second = cut.sittings.all()
    links.withdraw(analyst, first, "Sent to the wrong address")
    cut.sittings.filter(pk=second.pk).update(expires_at=timezone.now() - timedelta(seconds=1))
    for token in tokens:
        with pytest.raises(listening.Closed):
            listening.find(token, "")


def test_the_fairness_test_stands_between_the_samples_and_the_witness(analyst, cut, mock_panel):
    with pytest.raises(Refusal, match="say why"):
        links.invite_witness(analyst, cut.lineup, "A")
    mock_panel([0] * 4)
    with pytest.raises(Refusal, match="suspect stands out"):
        invite(analyst, cut)
    mock_panel([1, 2, 3, 4, 5] * 4)
    links.invite_witness(analyst, cut.lineup, "A")
    assert "No bias was found" in cut.sittings.last().fairness
    with pytest.raises(Refusal, match="cannot change"):
        building.request_cut(analyst, cut.lineup, {})


def test_cutting_again_needs_a_new_test_and_the_record_keeps_both(analyst, cut, mock_panel):
    mock_panel([0] * 4)
    (old,) = links.invite_mock_witnesses(analyst, cut.lineup, 1)
    again = building.request_cut(analyst, cut.lineup, {v.speaker: 0 for v in cut.voices.all()[1:]})
    run_jobs()
    assert links.mock_test(again) is None
    with pytest.raises(listening.Closed):
        listening.find(old, "")
    invite(analyst, again)
    told = repr(record.sections(cut.lineup))
    assert all(words in told for words in ("stands out", "Memory is fading.", record.WARNING))
    with zipfile.ZipFile(io.BytesIO(record.export(analyst, cut.lineup, "zip"))) as archive:
        assert archive.read("record.pdf").startswith(b"%PDF")
        assert len(archive.namelist()) == 14
        assert "Witness A,waiting,," in archive.read("answers.csv").decode()


def test_new_mark_up_of_the_suspect_stops_the_line_up(analyst, known, cut):
    samples.mark_sample(analyst, known, channel=0, spans=[Span(0, 8)])
    with pytest.raises(Refusal, match="has changed"):
        invite(analyst, cut)


def test_disposal_takes_the_samples_and_closes_the_links(analyst, manager, case, cut):
    token, paths = invite(analyst, cut), [storage.path(v.sha256) for v in cut.voices.all()]
    retention.set_closed(manager, case, True, reason="Done")
    with pytest.raises(listening.Closed):
        listening.find(token, "")
    retention.dispose(manager, case, reason="Time is up")
    run_jobs()
    assert not any(path.exists() for path in paths)
