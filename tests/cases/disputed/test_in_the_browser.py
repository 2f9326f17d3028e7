import pytest

from analysis.closedset.conclusion import from_scores
from tests.fixtures.browser import assert_accessible, log_in
from tests.fixtures.lab import add_exhibit


def test_from_a_label_file_to_a_report(page, analyst, case, call, population):
    add_exhibit(analyst, case, call[0], "questioned")
    log_in(page, analyst)
    page.goto(f"/cases/{case.pk}/")
    page.get_by_role("link", name="Mark-up").first.click()
    assert "add a note tier “Disputed”" in page.locator(".lead").inner_text()
    assert not page.get_by_role("button", name="Use as the questioned speaker").count()
    page.get_by_text("Import and export").click()
    page.get_by_label("Label file").set_input_files(call[1])
    page.get_by_label("What the file holds").select_option("by_label")
    with page.expect_response(lambda reply: reply.request.method == "POST"):
        page.get_by_role("button", name="Import").click()

    page.get_by_role("link", name="Analysis").first.click()
    for tier in ("C", "Q3"):
        page.get_by_label(f"Holds, tier {tier}", exact=True).select_option("Not used")
    for tier, name in {"A": "Adam", "A-far": "", "B": "Ben"}.items():
        page.get_by_label(f"Candidate, tier {tier}", exact=True).fill(name)
    page.get_by_label("Why nobody else").fill("Only the two of them were in the flat.")
    page.get_by_role("button", name="Run the analysis").click()
    assert "Name the candidate" in page.get_by_role("alert").inner_text()
    assert_accessible(page)
    page.get_by_label("Candidate, tier A-far").fill("Adam")
    page.get_by_role("button", name="Run the analysis").click()

    page.get_by_role("heading", name="support for Adam rather than Ben").wait_for()
    page.get_by_role("heading", name="support for Ben rather than Adam").wait_for()
    shown = [float(t.replace("−", "-")) for t in page.locator("[data-log10-lr]").all_inner_texts()]
    result = case.disputed_runs.get().result
    assert shown == pytest.approx(from_scores(result), abs=0.005)
    near, far = (condition["recipe"] for condition in result["conditions"])
    assert far["room"] != near["room"] and far["eq_db"] == near["eq_db"]
    page.get_by_text("Listen, and see each system").first.click()
    assert_accessible(page)

    page.get_by_role("link", name="Adam or Ben: ").first.click()
    page.wait_for_load_state()
    assert page.locator(".badge", has_text="Chosen").count() == 2
    widths = page.locator("figure img").evaluate_all("all => all.map(each => each.naturalWidth)")
    assert len(widths) == 3 and all(widths)
    assert_accessible(page)

    page.get_by_role("link", name="Report", exact=True).click()
    page.get_by_role("button", name="Draft the report").click()
    page.get_by_role("heading", name="The disputed speech").wait_for()
    report = page.locator("main").inner_text()
    for words in ("Adam rather than Ben", "Only the two of them", "Feature mapping"):
        assert words in report
