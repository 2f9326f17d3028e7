"""Which systems run, given the settings and whether there is a speaker model."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from analysis.comparison.preparation import Store
from analysis.comparison.settings import Settings
from analysis.errors import Refusal
from analysis.features.embedding import load_model
from analysis.runtime import Runtime
from analysis.sources import Member, Source
from analysis.systems.base import System
from analysis.systems.catalogue import SYSTEMS


def choose_systems(settings: Settings, runtime: Runtime) -> tuple[list[System], Store]:
    """The systems in the catalogue's order, and where their features are kept."""
    for name in settings.systems:
        if name not in SYSTEMS:
            raise Refusal(f"There is no system called {name}. Choose from {', '.join(SYSTEMS)}.")
    names = settings.systems or [name for name, system in SYSTEMS.items() if system.default]
    wanted = [system for name, system in SYSTEMS.items() if name in names]
    systems = [system for system in wanted if runtime.speaker_model or not system.needs_model]
    if not systems:
        raise Refusal(runtime.model_note)
    folder = runtime.speaker_model if any(system.needs_model for system in systems) else None
    sha256 = load_model(folder).sha256 if folder else None
    if settings.model_sha256 not in (None, sha256):
        raise Refusal(
            f"These settings belong to the speaker model with SHA-256 {settings.model_sha256}, "
            "which is not the one in use. Set FVCLAB_SPEAKER_MODEL to that model."
        )
    return systems, Store(runtime.cache, folder, sha256)


def labelled(
    sources: Sequence[Source], systems: Sequence[System], runtime: Runtime
) -> list[Source]:
    """The sources with their phones and tokens found, if any of the systems needs them."""
    if not any(system.needs_labels for system in systems):
        return list(sources)
    from analysis.phonetics.annotation import annotated

    return runtime.map(partial(annotated, cache=runtime.cache), sources, stage="Reading labels")


def labelled_members(
    members: Sequence[Member], systems: Sequence[System], runtime: Runtime
) -> list[Member]:
    sources = labelled([member.source for member in members], systems, runtime)
    return [replace(m, source=source) for m, source in zip(members, sources, strict=True)]
