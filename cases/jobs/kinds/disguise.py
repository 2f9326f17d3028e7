from dataclasses import asdict

from analysis.disguise.copies import write_copy
from analysis.disguise.voice import Disguise
from cases import audit, storage
from cases.jobs.runner import Work
from cases.models.disguise import DisguisedCopy


def run(work: Work) -> None:
    copy = DisguisedCopy.objects.get(pk=work.arguments["copy"])
    with storage.scratch_folder() as folder:
        path = folder / "copy.wav"
        caveats = write_copy(copy.sample.source(), path, Disguise(**copy.settings), work.progress)
        copy.caveats = [asdict(caveat) for caveat in caveats]
        # Stored inside the commit, so that a cancelled job leaves no file that no row names.
        with work.commit(), path.open("rb") as file:
            copy.sha256 = storage.store(file).sha256
            copy.save(update_fields=["sha256", "caveats"])
            sentence = f"made disguised copy {copy.pk}"
            audit.record(None, "disguise.store", sentence, case=copy.case, sha256=copy.sha256)
