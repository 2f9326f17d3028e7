from tests.fixtures.browser import assert_accessible, assert_plots_drawn, expect, log_in


def test_a_speaker_on_the_map_plays_when_clicked(page, analyst, questioned, known, population):
    log_in(page, analyst)
    page.goto(f"/populations/{population.pk}/explore/")
    page.get_by_label("Mixture components").select_option("16")
    page.get_by_role("button", name="Explore").click()
    expect(page.get_by_role("heading", name="22 speakers in")).to_be_visible()
    expect(page.get_by_text("None of these speakers had a VPA rating")).to_be_visible()
    expect(page.get_by_text("Cllr with all fused")).to_be_visible()
    page.get_by_role("link", name="LPCCs").click()
    expect(page.locator(".map circle")).to_have_count(24)
    page.locator(".map circle[data-name=K1]").click()
    expect(page.locator("#player strong")).to_have_text("K1")
    expect(page.locator("#player audio")).to_have_js_property("readyState", 4)
    assert f"/{known.pk}/" in page.locator("#player audio").get_attribute("src")
    assert_plots_drawn(page)
    assert_accessible(page)


def test_the_sliders_preview_and_make_a_measured_copy(page, analyst, case, questioned, corpus):
    log_in(page, analyst)
    page.goto(f"/cases/{case.pk}/disguises/")
    with page.expect_response("**/preview.wav?*pitch=1.31*"):
        page.get_by_role("slider", name="Pitch").press("ArrowRight")
    expect(page.locator("audio")).to_have_js_property("duration", 8)
    assert_accessible(page)
    codes = [speaker.code for speaker in corpus.speakers.all()[:12]]
    page.get_by_label("Criteria").fill(f"speaker={'|'.join(codes)}")
    page.get_by_role("button", name="Make the copy").click()
    expect(page.get_by_text("With the shift undone, at rank")).to_be_visible()
    expect(page.get_by_text("The accent, the words")).to_be_visible()
    expect(page.get_by_text("No likelihood ratio").first).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the copy").click()
    assert "questioned" not in download.value.suggested_filename
    plain, disguised, undone = case.disguised_copies.get().recognition["attempts"]
    assert plain["ranks"]["mfcc"] == 1
    assert undone["ranks"]["mfcc"] < disguised["ranks"]["mfcc"]
