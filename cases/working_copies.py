"""The decoded copy of a recording's channel that the player, the editor and exports read."""

from analysis.audio.working_copy import WorkingCopy, open_working_copy
from analysis.runtime import Progress, quiet
from cases import storage
from cases.models.recording import Recording


def working_copy(recording: Recording, channel: int, progress: Progress = quiet) -> WorkingCopy:
    """`channel` counts from 0. Triage makes the copies; one that is missing is made here."""
    folder = storage.derived_folder(recording.sha256) / f"channel-{channel + 1}"
    try:
        return open_working_copy(recording.source(channel), folder, progress)
    except OSError as error:
        if storage.is_disk_full(error):
            raise storage.DiskFull from error
        raise
