"""A disguised copy as a file. Made from bare samples, it has no tag, date or name."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile

from analysis.audio.decode import probe, read
from analysis.disguise.voice import Disguise, disguise
from analysis.errors import Caveat, Refusal
from analysis.files import atomic_path
from analysis.runtime import Progress, quiet
from analysis.sources import Source

SUFFIXES = (".wav", ".flac", ".ogg", ".mp3")
WRITE_FRAMES = 1 << 16  # libsndfile's Vorbis encoder overflows the stack on one long write


def write_copy(
    source: Source, target: Path, settings: Disguise, progress: Progress = quiet
) -> list[Caveat]:
    """Every channel is disguised unless the source names one."""
    if target.suffix.lower() not in SUFFIXES:
        raise Refusal(f"Cannot write {target.name}. End its name with {', '.join(SUFFIXES)}.")
    if target.exists() and target.samefile(source.path):
        raise Refusal("The copy would replace the original. Give it another name.")
    channels = [source.channel]
    if source.channel is None:
        channels = list(range(probe(source.path, source.name).channels))
    changed = []
    for channel in channels:
        sound = read(replace(source, channel=channel))
        changed.append(disguise(sound.samples, sound.rate_hz, settings, progress))
    try:
        with (
            atomic_path(target) as partial,
            soundfile.SoundFile(partial, "w", sound.rate_hz, len(changed)) as file,
        ):
            for start in range(0, len(sound.samples), WRITE_FRAMES):
                file.write(np.column_stack([one[start : start + WRITE_FRAMES] for one in changed]))
    except OSError as error:
        raise Refusal(f"Cannot write {target}: {error.strerror}. Check the path.") from error
    except soundfile.LibsndfileError as error:
        raise Refusal(f"Cannot write {target}: {error.error_string} Try a .wav file.") from error
    return [*(Caveat("damage", text) for text in sound.damage), *settings.caveats()]
