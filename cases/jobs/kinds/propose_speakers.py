from analysis.diarisation import diarise
from analysis.spans import Span
from cases.jobs.runner import Work
from cases.models.markup import SpeakerProposal
from cases.working_copies import working_copy


def run(work: Work) -> None:
    proposal = SpeakerProposal.objects.get(pk=work.arguments["proposal"])
    recording, channel = proposal.recording, proposal.channel
    copy = working_copy(recording, channel, work.progress)
    speech = [Span(*span) for span in recording.triage[channel]["speech"]]
    runtime = work.runtime(with_model=proposal.speakers > 1)
    found = diarise(copy.read, speech, proposal.speakers, runtime)
    proposal.turns, proposal.method = found.turns, found.method
    with work.commit():
        proposal.save(update_fields=["turns", "method"])
