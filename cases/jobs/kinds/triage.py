from dataclasses import asdict

from analysis.audio.decode import probe
from analysis.audio.triage import triage
from cases.jobs.runner import Work
from cases.models.recording import Recording
from cases.working_copies import working_copy


def run(work: Work) -> None:
    recording = Recording.objects.get(pk=work.arguments["recording"])
    channels = range(probe(recording.path, recording.filename).channels)
    recording.triage = [asdict(triage(recording.source(n), work.progress)) for n in channels]
    for channel in channels:
        working_copy(recording, channel, work.progress)
    with work.commit():
        recording.save(update_fields=["triage"])
