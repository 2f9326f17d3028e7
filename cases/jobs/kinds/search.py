from analysis.plain import as_plain
from analysis.search.ranking import search
from cases import reference_voices
from cases.jobs.runner import Work
from cases.models.search import Search


def run(work: Work) -> None:
    row = Search.objects.get(pk=work.arguments["search"])
    corpus = reference_voices.members(row.corpus, ())
    ranking = search(row.sample.source(), corpus, work.runtime(), where=row.criteria)
    row.result = as_plain(ranking)
    with work.commit():
        row.save(update_fields=["result"])
