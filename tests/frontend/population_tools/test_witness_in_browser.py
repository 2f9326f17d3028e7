import re

from cases.lineups import links
from cases.models.lineup import Sitting
from tests.fixtures.browser import assert_accessible, expect, log_in

# Hears each voice through to its end, only faster.
HURRY = "document.querySelector('audio').defaultPlaybackRate = 16"
CLOCK_HEADERS = {"date", "expires"}


def sit(page, link):
    """Goes through a witness's pages as far as the answer; returns all that the server sent."""
    sent = []

    def keep(route):
        reply = route.fetch(max_redirects=0)
        headers = {name: text for name, text in reply.headers.items() if name not in CLOCK_HEADERS}
        sent.append((route.request.method, route.request.url, reply.status, headers, reply.body()))
        route.fulfill(response=reply)

    page.route("**/listen/**", keep)
    page.goto(link)
    expect(page.get_by_text("may or may not be among them")).to_be_visible()
    page.get_by_role("button", name="Begin").click()
    expect(page.get_by_role("status")).to_have_text("Play voice 1.")
    page.evaluate(HURRY)
    expect(page.get_by_role("button", name="Voice 2")).to_be_disabled()
    for place in range(1, 7):
        expect(page.locator("#answer")).to_be_hidden()
        page.get_by_role("button", name=f"Voice {place}").click()
    expect(page.locator("#answer")).to_be_visible()
    page.unroute("**/listen/**")
    return [*sent, ("DOM", "", 0, {}, page.locator("form#answer").inner_html().encode())]


def without_secrets(sent):
    """With the sound itself cut off after its header, and random tokens blanked."""
    return [
        re.sub(
            r"[\w-]{32,}|expires=[^;]+",
            "…",
            repr((*facts, len(body), body[:44] if body.startswith(b"RIFF") else body.decode())),
        )
        for *facts, body in sent
    ]


def test_nothing_sent_to_a_witness_tells_which_voice_is_the_suspects(
    page, open_page, live_server, analyst, cut
):
    seen = []
    for name, order in (("A", [0, 1, 2, 3, 4, 5]), ("B", [3, 5, 1, 2, 0, 4])):
        token = links.invite_witness(analyst, cut.lineup, name, "A test")
        Sitting.objects.filter(witness=name).update(order=order)
        seen.append(sit(open_page(live_server.url), f"/listen/{token}/"))
    assert without_secrets(seen[0]) == without_secrets(seen[1])
    voices = [sent for sent in seen[0] if sent[-1].startswith(b"RIFF")]
    assert len({sent[-1] for sent in voices}) == 6
    assert len({repr((headers, len(body), body[:44])) for *_, headers, body in voices}) == 1
    everything = repr(seen[0]).lower()
    for voice in cut.voices.all():
        telling = (
            "suspect",
            "foil",
            "fvc-1",
            "synthetic-m",
            voice.sha256,
            voice.recording.filename,
        )
        assert not [word for word in telling if word in everything]


def test_a_line_up_from_the_foils_to_the_record(
    page, open_page, live_server, analyst, lineup, cut_once
):
    log_in(page, analyst)
    page.goto(f"/cases/{lineup.case_id}/lineups/")
    page.get_by_role("link", name="Line-up 1").click()
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(5)
    assert_accessible(page)
    page.get_by_role("button", name="Cut the samples").click()
    page.get_by_role("button", name="Hear Foil 5").click()
    expect(page.locator("#player audio")).to_have_js_property("duration", 3)
    page.get_by_label("Witness's name").fill("<b>Witness A</b>")
    page.get_by_label("I have listened").check()
    page.get_by_role("button", name="Make the witness's link").click()
    expect(page.get_by_role("alert")).to_contain_text("No mock witness had answered")
    page.get_by_label("Why it must go ahead").fill("The witness leaves tomorrow.")
    page.get_by_role("button", name="Make the witness's link").click()
    link = page.locator("#links").inner_text().strip()

    witness = open_page(live_server.url)
    sit(witness, link)
    witness.reload()
    place = Sitting.objects.get().order.index(0) + 1
    witness.get_by_role("radio", name=f"Voice {place}").check()
    witness.get_by_role("radio", name="80%").check()
    assert_accessible(witness)
    witness.get_by_role("button", name="final answer").click()
    expect(witness.get_by_role("heading")).to_have_text("Thank you")
    assert witness.goto(link).status == 404

    page.get_by_role("link", name="Back to the line-up").click()
    expect(page.get_by_text(f"Chose voice {place}, which was the suspect")).to_be_visible()
    expect(page.get_by_text("<b>Witness A</b>")).to_be_visible()
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Record (PDF)").click()
    assert download.value.path().read_bytes().startswith(b"%PDF")
