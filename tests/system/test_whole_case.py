"""From an empty installation to a likelihood ratio: real Chromium, real workers, real speech."""

import csv
import zipfile

import soundfile

from tests.fixtures.browser import assert_accessible, assert_plots_drawn, expect
from tests.fixtures.lab import PASSWORD


def cut(source, target, seconds=9):
    speech, rate = soundfile.read(source)
    soundfile.write(target, speech[: seconds * rate], rate)
    return target


def make_material(shared, folder):
    """A zip of 21 men and 2 women, and recordings of two men who are not in it."""
    sessions = {"M": {}, "F": {}}
    for row in csv.DictReader((shared / "speech/manifest.csv").read_text().splitlines()):
        sessions[row["sex"]].setdefault(row["speaker"], []).append(shared / "speech" / row["file"])
    (_, offender), (_, stranger), *men = sessions["M"].items()
    chosen = [("Male", *man) for man in men[:21]] + [
        ("f", *w) for w in [*sessions["F"].items()][:2]
    ]
    lines = ["File;Speaker;Session;Sex"]
    with zipfile.ZipFile(folder / "corpus.zip", "w") as archive:
        for sex, speaker, files in chosen:
            for session, file in enumerate(files[:2]):
                archive.write(cut(file, folder / "part.wav"), f"{file.stem}.wav")
                lines.append(f"{file.stem}.wav;{speaker};{session};{sex}")
        archive.writestr("manifest.csv", "\n".join(lines))
    exhibits = {"call": offender[0], "interview-a": offender[1], "interview-b": stranger[0]}
    return {name: cut(file, folder / f"{name}.wav") for name, file in exhibits.items()}


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def fill(page, **labels):
    for label, text in labels.items():
        page.get_by_label(label.replace("_", " "), exact=True).fill(text)


def log_in_as(page, username):
    fill(page, Username=username, Password=PASSWORD)
    click(page, "Log in")


def test_a_case_from_upload_to_audit(
    browser, shared, speaker_model, make_site, open_page, tmp_path
):
    site = make_site(FVCLAB_SPEAKER_MODEL=str(speaker_model), FVCLAB_CORES="2").start()
    exhibits = make_material(shared, tmp_path)
    manager, page = open_page(site.url), open_page(site.url)
    passwords = {"New_password": PASSWORD, "The_password_again": PASSWORD}

    manager.goto(site.set_up_link())
    fill(manager, Full_name="Lab Manager", Username="manager", **passwords)
    click(manager, "Create account")
    click(manager, "People", "link")
    fill(manager, Full_name="Case Analyst", Username="analyst")
    click(manager, "Add")
    page.goto(manager.locator("#link").inner_text())
    fill(page, **passwords)
    click(page, "Set password")
    log_in_as(page, "analyst")

    click(manager, "Cases", "link")
    click(manager, "Open a case", "link")
    fill(manager, Reference="FVC-7")
    click(manager, "Open the case")
    manager.get_by_label("Person").select_option(label="Case Analyst")
    click(manager, "Assign")
    assert_accessible(manager)

    click(page, "Corpora", "link")
    fill(page, Name="Readers", Licence_or_consent="CC BY 4.0")
    page.get_by_label("Zip file").set_input_files(tmp_path / "corpus.zip")
    click(page, "Upload and check")
    click(page, "Import")
    expect(page.get_by_role("columnheader", name="Speaker").first).to_be_visible()

    click(page, "Cases", "link")
    click(page, "FVC-7", "link")
    click(page, "State the propositions")
    for side, names in (("#questioned", ["call"]), ("#known", ["interview-a", "interview-b"])):
        page.locator(side).get_by_label("Supplied by").fill("Exhibits office")
        page.locator(f"{side} [type=file]").set_input_files([exhibits[name] for name in names])
        expect(page.locator(side).get_by_text("Mark the speaker")).to_have_count(len(names))
    assert_accessible(page)
    for label in (None, "Suspect A", "Suspect B"):
        click(page, "Mark the speaker", "link")
        expect(page.get_by_text("True bandwidth")).to_be_visible()
        if label:
            page.get_by_label("Speaker's label").fill(label)
        else:
            page.locator("audio").evaluate("player => player.play()")
            assert page.locator("audio").evaluate("player => player.duration") == 9
            assert_accessible(page)
        click(page, "Mark the speaker")

    click(page, "Next: Population →", "link")
    click(page, "From Readers", "link")
    speakers = page.locator("#members dd").first
    expect(speakers).to_have_text("23")
    page.get_by_label("M", exact=True).check()
    expect(speakers).to_have_text("21")
    fill(page, Name="Men", Rationale="The questioned voice is a man's.")
    assert_accessible(page)
    click(page, "Freeze the population")

    click(page, "Next: Comparison →", "link")
    click(page, "Run the comparison")
    click(page, "Cancel")
    expect(page.get_by_text("This was cancelled")).to_be_visible()
    click(page, "All runs", "link")
    click(page, "Run the comparison")
    expect(page.get_by_role("progressbar")).to_be_visible()
    for suspect, side in (("Suspect A", "same-speaker"), ("Suspect B", "different-speaker")):
        finding = page.locator("section").filter(has_text=f"({suspect})")
        expect(finding.locator(".conclusion")).to_contain_text(f"support for the {side}")
        expect(finding.locator(".caveats")).to_contain_text("21 reference speakers")
    assert_plots_drawn(page)
    assert_accessible(page)
    shown_lr = page.locator("[data-lr]").first.inner_text().split()[0]

    click(page, "Next: Report →", "link")
    page.get_by_role("button", name="draft").first.click()
    expect(page.get_by_text("support for the same-speaker").first).to_be_visible()
    expect(page.locator("main")).to_contain_text(shown_lr)

    click(manager, "Case audit trail", "link")
    expect(manager.get_by_text("The events shown are intact")).to_be_visible()
    for sentence in ("Case Analyst started run 2", "System stored the result of run 2"):
        expect(manager.locator("table")).to_contain_text(sentence)
    assert_accessible(manager)
    assert site.command("verify").returncode == 0
    assert "Traceback" not in site.log.read_text()
