from analysis.archives import extract_zip
from cases import corpora, storage
from cases.jobs.runner import Work
from cases.models.corpus import Corpus


def run(work: Work) -> None:
    corpus = Corpus.objects.get(pk=work.arguments["corpus"])
    work.progress("Unpacking the zip", 0)
    with storage.scratch_folder() as folder:
        listing = extract_zip(storage.path(corpus.archive_sha256), folder)
        _, corpus.preview = corpora.check(listing, confine_to=folder, progress=work.progress)
    with work.commit():
        corpus.state = Corpus.State.PREVIEW
        corpus.save(update_fields=["state", "preview"])
