from dataclasses import asdict, replace

from analysis.search.ranking import search
from cases import reference_voices
from cases.jobs.runner import Work
from cases.models.search import Search


def run(work: Work) -> None:
    row = Search.objects.get(pk=work.arguments["search"])
    corpus = reference_voices.members(row.corpus, ())
    ranking = search(row.sample.source(), corpus, work.runtime(), where=row.criteria)
    # asdict would copy every lead, which takes longer than the search.
    leads = [vars(lead) for lead in ranking.leads]
    row.result = asdict(replace(ranking, leads=[])) | {"leads": leads}
    with work.commit():
        row.save(update_fields=["result"])
