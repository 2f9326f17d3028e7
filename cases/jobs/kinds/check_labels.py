from dataclasses import asdict

from analysis.search.duplicates import check_labels
from cases import audit, reference_voices
from cases.jobs.runner import Work
from cases.models.search import LabelCheck


def run(work: Work) -> None:
    check = LabelCheck.objects.get(pk=work.arguments["check"])
    result = check_labels(reference_voices.members(check.corpus, ()), work.runtime())
    check.result = asdict(result)
    with work.commit():
        check.save(update_fields=["result"])
        sentence = f"raised {result.found} doubts about the speakers in corpus {check.corpus_id}"
        audit.record(None, "corpus.checked", sentence)
