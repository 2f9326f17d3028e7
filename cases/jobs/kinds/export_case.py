from cases import audit
from cases.disclosure.exporting import pack
from cases.jobs.runner import Work
from cases.models.report import Bundle


def run(work: Work) -> None:
    bundle = Bundle.objects.get(job=work.job)
    bundle.sha256, bundle.size_bytes = pack(bundle, work.progress)
    with work.commit():
        bundle.save(update_fields=["sha256", "size_bytes"])
        sentence = f"packed bundle {bundle.pk}"
        audit.record(None, "bundle.pack", sentence, case=bundle.case, sha256=bundle.sha256)
