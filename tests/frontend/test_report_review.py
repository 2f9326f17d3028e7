from tests.fixtures.browser import assert_accessible, expect, log_in
from tests.fixtures.reports import BY_EAR, pdf_pages, qualify


def test_two_experts_take_a_report_from_draft_to_issue(
    page, case, analyst, reviewer, questioned, known
):
    qualify(analyst)
    page.on("dialog", lambda dialog: dialog.accept())
    state = page.locator("#review h2")

    def open_as(user):
        log_in(page, user)
        page.goto(f"/cases/{case.pk}/report/")

    def click(name):
        page.get_by_role("button", name=name, exact=True).click()

    open_as(analyst)
    page.get_by_role("link", name="Write the opinion first").click()
    page.get_by_label("The findings support").select_option("first")
    page.get_by_label("Strength of support").select_option("strong")
    page.get_by_label("Similarity").fill("The voices match.")
    page.get_by_label("Typicality").fill(BY_EAR["typicality"])
    click("Save")
    expect(page.get_by_text("This claims a match")).to_be_visible()
    assert_accessible(page)
    page.get_by_label("Similarity").fill(BY_EAR["similarity"])
    click("Save and draft the report")
    expect(page.locator("#summary .conclusion")).to_contain_text("strong support")
    click("Send to review")
    expect(state).to_contain_text("In review")
    expect(page.get_by_role("button", name="Approve")).to_have_count(0)

    open_as(reviewer)
    page.locator("#conclusion summary").click()
    page.get_by_label("Your comment on Conclusion").fill("Two features cannot carry “strong”.")
    click("Add the comment")
    assert_accessible(page)
    click("Request changes")
    expect(state).to_contain_text("Changes requested")

    open_as(analyst)
    page.get_by_role("link", name="Edit the opinion").click()
    expect(page.get_by_label("Similarity")).to_have_value(BY_EAR["similarity"])
    page.get_by_label("Strength of support").select_option("moderate")
    click("Save and draft the report")
    expect(state).to_contain_text("Version 2")
    expect(page.locator("#conclusion")).to_contain_text("Two features cannot carry")
    click("Send to review")

    open_as(reviewer)
    page.get_by_role("link", name="Compare versions").click()
    expect(page.locator("del").first).to_have_text("strong")
    expect(page.locator("ins").first).to_have_text("moderate")
    page.get_by_role("link", name="version 2").click()
    click("Approve")
    expect(state).to_contain_text("Approved")

    open_as(analyst)
    click("Issue the report")
    expect(state).to_contain_text("Issued")
    with page.expect_download() as download:
        page.get_by_role("link", name="PDF/A").click()
    assert "Reviewed by Reviewer" in pdf_pages(download.value.path().read_bytes())[0]
    page.get_by_role("link", name="Disclosure").click()
    click("Export the case")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.suggested_filename.startswith("FVC-1-disclosure")
