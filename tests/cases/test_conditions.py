import io
import re
from types import SimpleNamespace

import numpy as np
import pytest
from django.core.exceptions import PermissionDenied

from analysis.audio.sound import Sound
from analysis.audio.wav import wav_bytes
from analysis.conditions.recipe import Clip, Noise, Recipe, Room
from analysis.errors import Refusal
from analysis.spans import Span
from cases import comparisons, samples, staleness
from cases.conditions import choosing, library
from cases.jobs import ledger
from cases.models.audit import AuditEvent
from cases.models.conditions import LabSound
from cases.reports.document import Figure, Paragraph, Table
from cases.reports.sections import conditions as section
from tests.fixtures.lab import run_jobs

ROOM = Recipe(room=Room(0.6))
HISS = np.random.default_rng(0).normal(0, 0.1, 32000)


def wav(samples):
    return io.BytesIO(wav_bytes(Sound(np.asarray(samples, np.float32), 16000)))


def lifted_from(recording):
    return Recipe(noise=Noise(10, pauses=(Clip(recording.sha256, 0, (Span(0.0, 0.5),)),)))


def test_a_chosen_recipe_reaches_the_run_and_a_change_makes_it_stale(
    analyst, case, questioned, known, population
):
    choosing.choose(analyst, known, ROOM, reason="The interview room was measured.")
    run = comparisons.start_comparison(analyst, case, population)
    assert run.settings["exhibit_recipes"] == {known.filename: ROOM.as_json()}
    choosing.choose(analyst, questioned)
    assert staleness.reasons(run.inputs, staleness.inputs(case)) == []
    choosing.choose(analyst, known, Recipe(room=Room(0.9)), reason="It was measured again.")
    assert "recipe" in staleness.reasons(run.inputs, staleness.inputs(case))[0]
    assert AuditEvent.objects.filter(action="conditions.choose").count() == 2


def test_a_recipe_lapses_with_the_marked_speech_but_not_with_a_note(
    analyst, case, questioned, population
):
    choosing.choose(analyst, questioned, ROOM, reason="Measured.")
    samples.mark_sample(analyst, questioned, channel=0, facts={"sex": "M"})
    assert choosing.groups(case)[0].by_analyst == ROOM
    samples.mark_sample(analyst, questioned, channel=0, spans=[Span(1, 5)])
    assert choosing.groups(case)[0].newest is None


def test_an_exhibits_audio_stays_in_its_own_recipe(analyst, questioned, known, population):
    with pytest.raises(Refusal, match="only this exhibit's audio"):
        choosing.choose(analyst, known, lifted_from(questioned), reason="Sounds alike.")
    chosen = choosing.choose(analyst, questioned, lifted_from(questioned), reason="Its own noise.")
    assert library.save_recipe(analyst, chosen, "Street").steps.clips == ()
    with pytest.raises(Refusal, match="already has a recipe"):
        library.save_recipe(analyst, chosen, "Street")
    with questioned.path.open("rb") as file, pytest.raises(Refusal, match="is an exhibit"):
        library.add_sound(analyst, file, kind="noise", name="Borrowed")


def test_only_those_who_work_on_the_case_choose(reviewer, stranger, client, questioned, population):
    with pytest.raises(PermissionDenied):
        choosing.choose(reviewer, questioned)
    chosen = choosing.choose(None, questioned, ROOM, reason="Measured.")
    client.force_login(stranger)
    assert client.get(f"/conditions/{chosen.pk}/recipe.json").status_code == 404
    client.force_login(reviewer)
    assert Recipe.from_json(client.get(f"/conditions/{chosen.pk}/recipe.json").json()) == ROOM


def test_blind_order_hides_the_known_conditions(analyst, case, client, known, population):
    chosen = choosing.choose(analyst, known, ROOM, reason="Measured.")
    case.blind_order = True
    case.save()
    client.force_login(analyst)
    assert client.get(f"/conditions/{chosen.pk}/").status_code == 403
    assert known.filename not in client.get(f"/cases/{case.pk}/conditions/").text


@pytest.mark.parametrize(
    ("file", "kind", "cause"),
    [
        (wav(HISS), "response", "does not die away"),
        (wav(HISS[:4000]), "noise", "at least a second"),
        (wav(0 * HISS), "noise", "silent"),
        (io.BytesIO(b"some notes"), "noise", "The file"),
    ],
)
def test_an_unusable_sound_is_refused(analyst, file, kind, cause):
    with pytest.raises(Refusal, match=cause):
        library.add_sound(analyst, file, kind=kind, name="Room 2")
    assert not LabSound.objects.exists()


def test_a_runs_own_estimate_is_checked_and_reported(analyst, case, questioned, known, population):
    run = comparisons.start_comparison(analyst, case, population)
    ledger.cancel(analyst, run.job)
    used = {questioned.filename: ROOM.as_json(), known.filename: Recipe().as_json()}
    run.result = {"provenance": {"settings": {"exhibit_recipes": used}}}
    choosing.show_used(population, [questioned.source(0), known.source(0)], used)
    run_jobs()
    draft = SimpleNamespace(case=case, comparison=run, run=run)
    blocks = section.build(draft).blocks
    words = " ".join(block.text for block in blocks if isinstance(block, Paragraph))
    assert "as estimated from the audio" in words
    assert "it is drier" in words
    assert "used as they are" in words
    (figure,) = (block for block in blocks if isinstance(block, Figure))
    assert len(figure.draw().axes) == 2
    (table,) = (block for block in blocks if isinstance(block, Table))
    shown = {row[0]: row[1] for row in table.rows}
    assert re.fullmatch(r"\d,\d{3}", shown["Upper band edge (Hz)"])
    assert re.fullmatch(r"−?\d+\.\d", shown["Slope of the speech (dB/octave)"])
