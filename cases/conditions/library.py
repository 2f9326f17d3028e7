"""The recipes, impulse responses and noises that the lab keeps for use in any case."""

import shutil
from collections.abc import Iterable
from typing import IO

import numpy as np
from django.db import transaction

from analysis.audio.decode import read
from analysis.cache import FeatureCache
from analysis.conditions.recipe import Recipe
from analysis.errors import Refusal
from analysis.sources import Source, file_sha256
from analysis.spans import Span
from cases import access, audit, storage
from cases.models.conditions import LabSound, SavedRecipe, Simulation
from cases.models.recording import Recording
from cases.models.user import User

MOST_BYTES = 200 << 20
USED_S = {LabSound.Kind.RESPONSE.value: 6.0, LabSound.Kind.NOISE.value: 120.0}
SHORTEST_NOISE_S = 1.0


@transaction.atomic
def save_recipe(actor: User | None, simulation: Simulation, name: str) -> SavedRecipe:
    """Noise lifted from an exhibit stays in its case: the saved recipe has only its spectrum."""
    access.begin_change(actor, simulation.case)
    if simulation.steps is None:
        raise Refusal("There is no recipe to save yet. Wait for the estimate.")
    saved, new = SavedRecipe.objects.get_or_create(
        name=name,
        defaults={"recipe": simulation.steps.without_pauses().as_json(), "created_by": actor},
    )
    if not new:
        raise Refusal(f"The lab already has a recipe called “{name}”. Choose another name.")
    sentence = f"saved recipe {simulation.pk} for the lab as recipe {saved.pk}"
    changes = {"name": (None, name)}
    audit.record(actor, "recipe.save", sentence, case=simulation.case, changes=changes)
    return saved


@transaction.atomic
def remove_recipe(actor: User, saved: SavedRecipe) -> None:
    """Cases that used it keep their own copies."""
    if saved.created_by != actor:
        access.require_manager(actor)
    sentence = f"removed the lab's recipe {saved.pk}"
    audit.record(actor, "recipe.remove", sentence, changes={"name": (saved.name, None)})
    saved.delete()


def add_sound(actor: User | None, file: IO[bytes], *, kind: str, name: str) -> LabSound:
    access.require_staff(actor)
    if file.seek(0, 2) > MOST_BYTES:
        raise Refusal(f"The file is over {MOST_BYTES >> 20} MB. Cut it to its first two minutes.")
    file.seek(0)
    with storage.scratch_folder() as folder:
        path = folder / "sound"
        with path.open("wb") as copy:
            shutil.copyfileobj(file, copy)
        sha256 = file_sha256(path)
        duration_s = _usable_s(Source(path, sha256, "The file", 0, (Span(0, USED_S[kind]),)), kind)
    if Recording.objects.filter(sha256=sha256).exists():
        raise Refusal("That file is an exhibit or a reference recording. Use one of the lab's own.")
    file.seek(0)
    storage.store(file)
    with transaction.atomic():
        sound, new = LabSound.objects.get_or_create(
            sha256=sha256,
            defaults={"kind": kind, "name": name, "duration_s": duration_s, "created_by": actor},
        )
        if not new:
            raise Refusal(f"The lab already has this file, as “{sound}”.")
        sentence = f"added the lab's {sound.get_kind_display().lower()} {sound.pk}"
        audit.record(actor, "sound.add", sentence, changes={"name": (None, name)}, sha256=sha256)
    return sound


def _usable_s(source: Source, kind: str) -> float:
    sound = read(source)
    if sound.damage:
        raise Refusal(f"{sound.damage[0]} Export the file again.")
    if not sound.samples.any():
        raise Refusal("The file's first channel is silent. Check the file.")
    energy = np.square(sound.samples, dtype=float)
    peak = int(energy.argmax())
    early = energy[max(0, peak - sound.rate_hz // 20) : peak + 1 + (len(energy) - peak) // 3]
    if kind == LabSound.Kind.NOISE:
        if sound.duration_s < SHORTEST_NOISE_S:
            raise Refusal("A noise must last at least a second. Upload a longer one.")
    elif early.sum() < 0.7 * energy.sum():
        raise Refusal(
            "This does not die away as an impulse response does. If it is a recorded sweep, "
            "deconvolve it first."
        )
    return sound.duration_s


def stock(recipes: Iterable[Recipe], exhibits: Iterable[Source], cache: FeatureCache) -> None:
    """In a worker: make ready the audio that the recipes name."""
    from analysis.conditions import clips

    sources = [*exhibits, *(sound.source() for sound in LabSound.objects.all())]
    for recipe in recipes:
        clips.stock(recipe, sources, cache)
