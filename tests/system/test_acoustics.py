"""The Acoustics step in a real browser."""

from analysis.conditions.recipe import Recipe
from analysis.labels.tiers import Item, Tier
from cases.conditions import choosing
from cases.models.job import Job
from tests.cases.acoustics.conftest import add_tier
from tests.fixtures.browser import assert_accessible, assert_plots_drawn, expect, log_in
from tests.fixtures.lab import run_jobs

PHONES = Tier("phones", tuple(Item(n / 10, (n + 1) / 10, "ae"[n % 2]) for n in range(10, 60)))


def test_measure_review_a_token_and_import_a_table(
    page, analyst, case, questioned, known, population, tmp_path, settings
):
    # With more than one core, the exhibits are measured in processes that have no Django.
    settings.CORES = 2
    for recording in (questioned, known):
        add_tier(analyst, recording, PHONES)
        # A recipe that is given spares the test the search for one.
        choosing.choose(analyst, recording, Recipe(), reason="Made as the population was.")
        Job.objects.filter(kind="conditions", state="queued").update(state="cancelled")
    log_in(page, analyst)
    page.goto(f"/cases/{case.pk}/acoustics/")
    page.get_by_role("button", name="Measure").click()
    run_jobs()
    sentence = page.get_by_text("Median f0 is")
    expect(sentence).to_contain_text("for one speaker on two occasions")
    expect(sentence).to_contain_text("percentile")

    page.get_by_role("link", name="Fundamental frequency").click()
    expect(page.locator("figure img")).to_have_count(2)
    assert_plots_drawn(page)
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert "f0.median_hz" in download.value.path().read_text()

    page.get_by_role("link", name="Vowels").click()
    page.get_by_role("link", name="questioned tokens").first.click()
    page.get_by_label("F1 at 50%").fill("111")
    viewer = page.locator("sound-viewer")
    assert viewer.evaluate("async v => (await v.ready, v.tracks[0].points[4][1])") == 111
    page.get_by_label("Reason").fill("The tracker took a harmonic.")
    page.get_by_role("button", name="Save the corrected values").click()
    expect(page.get_by_text("Corrected by Analyst")).to_contain_text("took a harmonic")
    expect(page.get_by_label("F1 at 50%")).to_have_value("111")

    (tmp_path / "men.csv").write_text("measure,mean,sd\nf0.median_hz,400,10\n")
    page.goto(f"/cases/{case.pk}/acoustics/")
    page.get_by_role("link", name="Import statistics").click()
    page.get_by_label("Name").fill("Sopranos")
    page.get_by_label("Table").set_input_files(tmp_path / "men.csv")
    page.get_by_label("Where it comes from").fill("Made up for a test.")
    page.get_by_role("button", name="Read the table").click()
    page.get_by_role("button", name="Use this table").click()
    expect(page.get_by_text("Median f0 is")).to_contain_text("both are unusually low")
