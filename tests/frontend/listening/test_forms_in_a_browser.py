import re

from cases.listening import findings, forms
from cases.markup import revisions
from cases.models.listening import Assessment
from tests.fixtures.browser import expect, log_in
from tests.fixtures.lab import run_jobs
from tests.fixtures.listening import blind, described, rate_population, second_rater

WORDS = [[1.0, 1.3, "better"], [2.0, 2.4, "going"], [3.0, 3.3, "water"], [4.0, 4.3, "butter"]]


def start_form(page, side, protocol="vpa32"):
    card = page.locator(f"section.{side}")
    card.get_by_role("combobox").select_option(protocol)
    card.get_by_role("button", name="Start my form").click()
    page.locator("sound-viewer[data-drawn]").wait_for()


def select(page, start_s, end_s):
    page.locator("sound-viewer").evaluate(f"viewer => viewer.select({start_s}, {end_s})")


def press(page, keys):
    for key in keys:
        page.keyboard.press(key)


def saved(page):
    expect(page.locator("[data-saved]")).to_have_text("Saved")


def lock(page):
    page.get_by_role("button", name="Lock the form").click()
    expect(page.get_by_text(re.compile("The form on .* is locked"))).to_be_visible()


def test_a_case_by_ear_in_blind_order(page, analyst, case, questioned, known, population):
    blind(case)
    rate_population(population.corpus)
    tier = {"name": "words", "kind": "note", "items": WORDS}
    revisions.save(analyst, questioned, [tier], version=0)
    page.on("dialog", lambda dialog: dialog.accept())
    log_in(page, analyst)
    page.goto(f"/cases/{case.pk}/listening/")
    expect(page.locator("section.known")).to_contain_text("Closed by blind order")
    start_form(page, "questioned")

    select(page, 1, 2)
    press(page, "2ken")
    page.keyboard.type("on every vowel 1")
    press(page, ["Enter", "j", "?"])
    page.get_by_role("group", name="Creaky").get_by_role("button", name="2 marked").click()
    page.get_by_role("button", name="Set the rest to neutral").click()
    expect(page.get_by_text("32 of 32 rated")).to_be_visible()

    page.get_by_role("link", name="Variants").click()
    page.get_by_label("Variable").select_option("t")
    expect(page.get_by_text("3 candidates")).to_be_visible()
    press(page, "j331")
    expect(page.locator("#tokens")).to_contain_text("[ʔ] × 2 · [t] × 1")
    press(page, "u")
    expect(page.locator("[data-token]")).to_have_count(2)
    page.locator("[data-token]").first.get_by_role("button", name="Play").click()
    press(page, "2")
    expect(page.locator("#tokens")).to_contain_text("[ɾ] × 1 · [ʔ] × 1")
    page.get_by_label("Variable").select_option("FACE")
    select(page, 5, 5.2)
    page.get_by_label("Word", exact=True).fill("<day>")
    page.get_by_label("Another variant of FACE").fill("ɛ:")
    press(page, ["Enter"])
    expect(page.locator("#tokens")).to_contain_text("<day> [ɛː]")

    page.get_by_role("link", name="Profile", exact=True).click()
    page.get_by_label("Apparent sex").select_option("male")
    page.get_by_label("Language spoken").fill("English")
    lock(page)
    form = Assessment.objects.get(recording=questioned)
    rounding = {"degree": 2, "examples": [[1, 2]], "note": "on every vowel 1"}
    assert form.ratings["lip_rounding"] == rounding
    assert form.ratings["lip_spreading"]["degree"] == "unclear"
    assert [t.word for t in form.tokens.all()] == ["better", "water", "<day>"]

    page.get_by_role("link", name="Define the population from it").click()
    page.get_by_role("link", name="Draw it from").click()
    expect(page.get_by_label("Name")).to_have_value("Male speakers of English")
    expect(page.get_by_label("M", exact=True)).to_be_checked()

    described(analyst, known, {"creaky": 1, "nasal": 2}, tokens=[("t", "ʔ")] * 3 + [("t", "t")] * 9)
    page.goto(f"/cases/{case.pk}/listening/")
    page.get_by_role("link", name="Compare the voices").click()
    expect(page.get_by_role("row", name="Creaky")).to_contain_text("Same degree in 7 of 22")
    with page.expect_request(re.compile("sound.wav")):
        page.get_by_role("button", name="Play water").click()
    page.get_by_label("Similarity of Creaky").select_option("similar")
    page.get_by_label("How similar").fill("Close throughout.")
    page.get_by_label("How typical").fill("Creak is common.")
    page.get_by_label("Towards the same-speaker").check()
    page.get_by_role("button", name="Record the judgement").click()
    expect(page.get_by_text("The judgement is recorded.")).to_be_visible()
    (finding,) = findings.findings(case)
    assert finding.judgement.features == {"setting:creaky": {"similarity": "similar"}}
    assert (finding.direction, finding.typicality) == ("same", "Creak is common.")


def test_the_other_protocols_a_lost_connection_and_a_consensus(
    page, analyst, case, questioned, known
):
    page.on("dialog", lambda dialog: dialog.accept())
    described(second_rater(case), questioned, {"labial": -1, "apical": -1}, protocol="simplified")
    log_in(page, analyst)
    page.goto(f"/cases/{case.pk}/listening/")
    start_form(page, "known", "vpa27")
    page.route("**/entries/", lambda route: route.abort())
    press(page, "65")
    expect(page.get_by_text("The server is not answering")).to_be_visible()
    page.unroute("**/entries/")
    saved(page)
    form = Assessment.objects.get(recording=known)
    assert form.degrees == {"lip_rounding": 6, "lip_spreading": 5}
    forms.abandon(analyst, form)
    press(page, "1")
    expect(page.get_by_text("Not saved. This form is abandoned")).to_be_visible()
    expect(page.get_by_text("2 of 27 rated")).to_be_visible()

    page.goto(f"/cases/{case.pk}/listening/")
    expect(page.get_by_text("Hidden from you for now")).to_be_visible()
    start_form(page, "questioned", "simplified")
    press(page, "-010000000")
    lock(page)
    page.get_by_role("link", name="Agreement and consensus").click()
    expect(page.get_by_role("row", name="Second and Analyst")).to_contain_text("90%")
    page.get_by_role("button", name="Record a consensus").click()
    expect(page.get_by_text("9 of 10 rated")).to_be_visible()
    expect(page.get_by_role("group", name="Apical")).to_contain_text("Second: −1 retracted")
    press(page, "0")
    lock(page)
    assert Assessment.objects.get(consensus=True).degrees["apical"] == 0


def test_a_manager_adapts_the_forms_and_rates_a_corpus(page, manager, corpus):
    page.on("dialog", lambda dialog: dialog.accept())
    log_in(page, manager)
    page.goto("/lab/protocols/")
    page.get_by_role("row", name="Simplified").get_by_role("link", name="Copy").click()
    page.get_by_label("Name").fill("House protocol")
    page.get_by_label("Delete, row 1", exact=True).check()
    for label, text in (("Group", "Sibilants"), ("Setting", "Whistle"), ("Degrees", "0 1")):
        page.get_by_label(f"{label}, row 11").fill(text)
    page.get_by_role("button", name="Save the protocol").click()
    expect(page.get_by_role("rowheader")).to_have_count(10)
    page.goto("/lab/variables/new/")
    for label, text in (("Name", "Coda (s)"), ("Language", "Spanish"), ("Definition", "Final /s/")):
        page.get_by_label(label, exact=True).fill(text)
    page.get_by_label("Variants", exact=True).fill("[s]\n[h]\ndropped")
    page.get_by_role("button", name="Save the variable").click()

    speaker = corpus.speakers.first()
    page.goto(f"/corpora/{corpus.pk}/ratings/")
    page.get_by_label("Protocol of the ratings").select_option(label="House protocol")
    table = f"Speaker;Whistle\n{speaker};1\n".encode()
    page.get_by_label("Table").set_input_files({"name": "r.csv", "mimeType": "", "buffer": table})
    page.get_by_role("button", name="Check the table").click()
    page.get_by_role("button", name="Import the table").click()
    page.get_by_role("link", name=speaker.code, exact=True).click()
    page.get_by_role("button", name="Start my form").first.click()
    page.locator("sound-viewer[data-drawn]").wait_for()
    expect(page.get_by_role("group", name="Whistle")).to_be_visible()
    page.get_by_role("link", name="Variants").click()
    page.get_by_label("Variable").select_option(label="Coda (s)")
    select(page, 1, 1.1)
    press(page, "2")
    saved(page)
    run_jobs()
    lock(page)
    assert list(Assessment.objects.get(rater=manager).counts.values()) == [{"[h]": 1}]
