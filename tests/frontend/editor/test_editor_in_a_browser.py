import pytest

from cases import samples
from cases.markup import revisions
from tests.fixtures.browser import assert_accessible, expect, log_in

PLAYER = "document.getElementById('player')"


def open_editor(page, case, query=""):
    page.goto(f"/cases/{case.pk}/markup/{query}")
    page.locator("markup-editor[data-ready] sound-viewer[data-drawn]").first.wait_for()


def select(page, start_s, end_s):
    for edge, time_s in (("start", start_s), ("end", end_s)):
        page.locator(".active").get_by_label(f"Selection {edge}").fill(str(time_s))
        page.keyboard.press("Tab")
    page.locator(".active .stage").focus()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def viewer(page, expression):
    return page.locator("sound-viewer.active").evaluate(f"v => {expression}")


def drag(page, row, from_s, to_s):
    canvas = page.locator(".active canvas").bounding_box()
    box, view, y = viewer(page, f"[v.box, v.view, v.box.{row}.top + 10]")
    for time_s, button in ((from_s, page.mouse.down), (to_s, page.mouse.up)):
        share = (time_s - view["start_s"]) / (view["end_s"] - view["start_s"])
        page.mouse.move(canvas["x"] + box["left"] + share * box["span"], canvas["y"] + y, steps=2)
        button()


def saved(page, recording):
    expect(page.locator("[data-part=status]").first).to_contain_text("Saved as")
    return {tier["name"]: tier["items"] for tier in revisions.stored_tiers(recording)}


def test_marking_transcribing_and_choosing_the_speaker(page, analyst, case, questioned):
    log_in(page, analyst)
    open_editor(page, case)
    for start_s, end_s, key in [(0.5, 5, "1"), (2, 3, "2"), (4.5, 5.5, "Shift+2"), (1, 1.5, "3")]:
        select(page, start_s, end_s)
        press(page, key)
    press(page, "4")
    page.keyboard.type("<b>s l")
    page.locator("summary", has_text="IPA").click()
    page.get_by_role("button", name="ə", exact=True).click()
    press(page, "Enter", "Delete", "Control+z")
    tiers = saved(page, questioned)
    assert tiers["Speaker 1"] == [[0.5, 2, ""], [3, 5, ""]]
    assert tiers["Speaker 2"] == [[2, 3, ""], [4.5, 5.5, ""]]
    assert tiers["Transcript"] == [[1, 1.5, "<b>s lə"]]

    page.get_by_role("button", name="Use as the questioned speaker").click()
    expect(page.get_by_text("Compared: 2.5 s of channel 1, from Speaker 1.")).to_be_visible()
    assert samples.current_sample(questioned).spans == ((0.5, 1), (1.5, 2), (3, 4.5))

    page.reload()
    page.locator("markup-editor[data-ready] [data-drawn]").wait_for()
    drag(page, "lanes[0]", 3, 3.5)
    assert saved(page, questioned)["Speaker 1"][1][0] == pytest.approx(3.5, abs=0.01)
    expect(page.get_by_text("differs from the mark-up")).to_be_visible()
    for title in ("Labels", "Tiers", "Import and export", "Revisions", "Settings", "IPA"):
        page.locator("summary", has_text=title).click()
    expect(page.get_by_role("cell", name="<b>s lə")).to_be_visible()
    assert_accessible(page)


def test_zooming_playing_and_switching_sides(page, analyst, case, questioned, known):
    log_in(page, analyst)
    open_editor(page, case)
    drag(page, "spectrum", 1, 2)
    assert viewer(page, "v.selection") == pytest.approx({"start_s": 1, "end_s": 2}, abs=0.03)
    expect(page.locator(".active .readout")).to_contain_text("median f0")
    select(page, 1.25, 1.27)
    press(page, "z", "Space")
    assert viewer(page, "v.shown_s") == pytest.approx(0.022)
    page.wait_for_function(f"() => {PLAYER}.ended")
    assert page.evaluate(f"{PLAYER}.duration") == pytest.approx(0.02, abs=1e-5)

    select(page, 1, 1.3)
    press(page, "l", "s", "Space")
    page.wait_for_function(f"() => {PLAYER}.currentTime > 0")
    assert page.evaluate(f"[{PLAYER}.loop, {PLAYER}.playbackRate]") == [True, 0.5]
    press(page, "x")
    assert viewer(page, "[v.recording, v.isPlaying]") == [known.pk, True]
    with page.expect_response(lambda reply: "window_s=0.03" in reply.url and reply.ok):
        press(page, "Space", "w")
    assert page.evaluate(f"{PLAYER}.paused")


def test_a_second_tab_never_overwrites_in_silence(page, analyst, case, questioned):
    log_in(page, analyst)
    other = page.context.new_page()
    for tab in (page, other):
        open_editor(tab, case)
    select(page, 1, 2)
    press(page, "1")
    first = saved(page, questioned)
    select(other, 3, 4)
    press(other, "2")
    expect(other.get_by_text("from another window")).to_be_visible()
    assert saved(page, questioned) == first
    other.get_by_role("button", name="Save mine as a newer revision").click()
    assert saved(other, questioned)["Speaker 2"] == [[3, 4, ""]]
    assert questioned.markups.first().tiers[0]["items"] == [[1, 2, ""]]

    press(page, "3")
    page.get_by_role("button", name="Load the other window's version").click()
    assert saved(page, questioned)["Left out"] == []
    assert viewer(page, "v.lanes[1].items") == [[3, 4, ""]]


def test_proposing_importing_and_exporting(page, analyst, case, questioned):
    def send(content):
        file = {"name": "notes.txt", "mimeType": "text/plain", "buffer": content}
        page.get_by_label("Label file").set_input_files(file)
        page.get_by_role("button", name="Import").click()

    log_in(page, analyst)
    open_editor(page, case)
    page.get_by_label("People who speak").fill("1")
    page.get_by_role("button", name="Propose who speaks when").click()
    expect(page.get_by_text("Proposed by speech detection")).to_be_visible()
    assert saved(page, questioned)["Voice 1"]
    page.locator("summary", has_text="Import and export").click()
    send(b"1\t2\tcough\n5\t4\tdoor\n")
    expect(page.get_by_text("notes.txt, line 2")).to_be_visible()
    send(b"1\t2\tcough\n")
    expect(page.get_by_text("Imported notes.txt")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export TextGrid").click()
    assert '"cough"' in download.value.path().read_text()
    page.locator("summary", has_text="Revisions").click()
    page.get_by_role("button", name="Go back to this").click()
    expect(page.get_by_text("Saved as revision 3")).to_be_visible()
    assert "labels" not in saved(page, questioned)
