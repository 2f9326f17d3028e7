from dataclasses import asdict

from analysis.disguise.recognition import recognise
from analysis.disguise.voice import Disguise
from analysis.errors import Refusal
from cases import reference_voices
from cases.jobs.runner import Work
from cases.models.disguise import DisguisedCopy


def run(work: Work) -> None:
    copy = DisguisedCopy.objects.get(pk=work.arguments["copy"])
    if not (copy.sha256 and copy.corpus):
        raise Refusal("The copy was not made, so nothing was measured.")
    members = reference_voices.members(copy.corpus, copy.criteria)
    other, settings = copy.other.source() if copy.other else None, Disguise(**copy.settings)
    copy.recognition = asdict(
        recognise(copy.sample.source(), other, settings, members, work.runtime())
    )
    with work.commit():
        copy.save(update_fields=["recognition"])
