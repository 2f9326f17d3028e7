import re

import numpy as np
import soundfile
from scipy import signal

from cases.models.conditions import SavedRecipe
from tests.fixtures.browser import assert_accessible, expect, log_in
from tests.fixtures.lab import add_exhibit

DURATION = """audio => new Promise(done => {
    audio.onloadedmetadata = () => done(audio.duration); audio.preload = "auto"; audio.load() })"""


def test_estimate_hear_edit_and_reuse(page, analyst, case, population, voice_files, tmp_path):
    rng = np.random.default_rng(0)
    speech = signal.resample_poly(soundfile.read(voice_files["questioned"])[0], 1, 2)
    call = speech + rng.normal(0, speech.std() / 6, len(speech))
    soundfile.write(tmp_path / "call.wav", call, 8000, "GSM610")
    response = rng.normal(0, 0.1, 16000) * np.exp(-np.arange(16000) / 2500)
    soundfile.write(tmp_path / "hall.wav", response, 16000)
    add_exhibit(analyst, case, tmp_path / "call.wav", "questioned")
    log_in(page, analyst)

    page.goto(f"/cases/{case.pk}/conditions/")
    page.get_by_role("button", name="Estimate the conditions").click()
    expect(page.get_by_text("Coded with GSM 06.10")).to_be_visible()
    page.get_by_role("link", name="Hear and compare").click()
    expect(page.get_by_text("the simulated population is like the exhibit")).to_be_visible()
    for name in ("Excerpt of call.wav", "Simulated recording 3"):
        assert page.get_by_label(name).evaluate(DURATION) > 5
    assert page.get_by_alt_text("Long-term spectra").evaluate("i => i.decode().then(() => true)")
    assert_accessible(page)
    page.get_by_text("Save for use in other cases").click()
    page.get_by_label("Name").fill("Noisy mobile")
    page.get_by_role("button", name="Save for the lab").click()
    expect(page.get_by_text("Saved for the lab")).to_be_visible()

    page.goto("/recipes/")
    page.get_by_label("Name").fill("Hall")
    page.get_by_label("File").set_input_files(tmp_path / "hall.wav")
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_text("can now be chosen")).to_be_visible()

    page.goto(f"/cases/{case.pk}/conditions/")
    page.get_by_role("link", name="Edit the recipe").click()
    page.get_by_role("button", name="Fill in the form").click()
    page.wait_for_url("**saved=*")
    page.get_by_label("Room", exact=True).select_option(label="The lab's: Hall")
    page.get_by_label("Signal-to-noise ratio").fill("400")
    page.get_by_label("Why this recipe").fill("The call came from the hall.")
    page.get_by_role("button", name="Use this recipe").click()
    expect(page.get_by_role("alert")).to_contain_text("from -10 to 80")
    assert_accessible(page)
    page.get_by_label("Signal-to-noise ratio").fill("40")
    page.get_by_role("button", name="Use this recipe").click()
    expect(page.get_by_text(re.compile("is unlike the simulated.*noisier"))).to_be_visible()
    expect(page.get_by_text("measured impulse response")).to_be_visible()
    saved, chosen = SavedRecipe.objects.get().steps, case.simulations.last().steps
    assert (chosen.codecs, chosen.eq_db or saved.eq_db) == (saved.codecs, saved.eq_db)
