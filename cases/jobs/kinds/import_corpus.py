from analysis.archives import extract_zip
from cases import corpora, searches, storage
from cases.jobs.runner import Work
from cases.models.corpus import Corpus


def run(work: Work) -> None:
    corpus = Corpus.objects.get(pk=work.arguments["corpus"])
    work.progress("Unpacking the zip", 0)
    with storage.scratch_folder() as folder:
        listing = extract_zip(storage.path(corpus.archive_sha256), folder)
        members = corpora.store_files(listing, confine_to=folder, progress=work.progress)
    with work.commit():
        corpora.register(work.job.created_by, corpus, members)
        corpora.drop_archive(corpus)
        searches.request_label_check(work.job.created_by, corpus)
