from cases.jobs.runner import Work
from cases.models.report import ReportVersion
from cases.reports import frozen
from cases.reports.assembly import assemble
from cases.reports.drafting import draw_figures


def run(work: Work) -> None:
    version = ReportVersion.objects.get(job=work.job)
    assembly = assemble(version)
    images = draw_figures(assembly, work.progress)
    version.document = frozen.freeze(assembly.front, assembly.sections, images)
    version.fingerprints = assembly.fingerprints
    with work.commit():
        version.save(update_fields=["document", "fingerprints"])
        for sha256 in sorted(frozen.images_of(version.document)):
            version.images.create(sha256=sha256)
