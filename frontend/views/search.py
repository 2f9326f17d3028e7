"""Ranking a corpus against a sample, and the check of a corpus's own speaker labels."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from analysis.search.duplicates import KINDS
from analysis.search.index import TITLES
from cases import access, audit, blinding, corpora, reference_voices, samples, searches
from cases.models.case import Case
from cases.models.corpus import Corpus
from cases.models.search import Search
from frontend.forms.base import refusals_on, submitted
from frontend.forms.tools import SearchForm
from frontend.http import Request, csv_download, page_of, svg

RECENT = 30


def start(request: Request) -> HttpResponse:
    access.require_staff(request.user)
    cases = access.visible_cases(request.user).filter(state=Case.State.OPEN)
    context = {"page": page_of(request, cases.order_by("-id"), RECENT)}
    return render(request, "search/start.html", context | {"corpora": corpora.ready_corpora()})


def of_case(request: Request, case_id: int) -> HttpResponse:
    case = access.get_case(request.user, case_id, "work" if request.method == "POST" else "read")
    blinding.require_result(request.user, case)
    form = submitted(request, SearchForm, case=case, samples=samples.current_samples(case))
    if form.is_valid():
        with refusals_on(form):
            search = searches.request_search(request.user, **form.cleaned_data)
            return redirect("search_result", search.pk)
    earlier = case.searches.select_related("sample__recording", "corpus", "job").defer("result")
    return render(request, "search/case.html", {"case": case, "form": form, "searches": earlier})


def result(request: Request, search_id: int) -> HttpResponse:
    search = searches.open_search(request.user, search_id)
    context: dict[str, Any] = {"case": search.case, "search": search}
    if search.result:
        audit.record_read(request.user, "search.view", f"read search {search.pk}", case=search.case)
        page = page_of(request, search.result["leads"], 20)
        players = reference_voices.audible(search.corpus, (lead["sha256"] for lead in page))
        leads = [lead | {"audio": players[lead["speaker"], lead["sha256"]]} for lead in page]
        context["sample_audio"] = reference_voices.Audible.of(search.sample)
        context |= {"page": page, "leads": leads, "system": TITLES[search.result["system"]]}
    return render(request, "search/result.html", context)


def plot(request: Request, search_id: int) -> HttpResponse:
    from analysis.plots.rankings import scores_by_rank

    leads = _leads(searches.open_search(request.user, search_id))
    return svg(scores_by_rank([lead["score"] for lead in leads], leads[0]["speaker"]))


def export(request: Request, search_id: int) -> HttpResponse:
    search = searches.open_search(request.user, search_id)
    columns = ["rank", "speaker", "score", "recordings", "recording"]
    rows = [[*(lead[name] for name in columns), "a lead, not evidence"] for lead in _leads(search)]
    audit.record(request.user, "search.export", f"exported search {search.pk}", case=search.case)
    return csv_download(f"leads-{search.pk}.csv", [*columns, "status"], rows)


def labels(request: Request, corpus_id: int) -> HttpResponse:
    corpus = _corpus(request, corpus_id)
    if request.method == "POST":
        searches.request_label_check(request.user, corpus)
        return redirect("search_labels", corpus.pk)
    check = corpus.label_checks.last()
    context: dict[str, Any] = {"corpus": corpus, "check": check}
    if check and check.result:
        page = page_of(request, check.result["doubts"])
        pairs = [(doubt["first"], doubt["second"]) for doubt in page]
        players = reference_voices.audible(corpus, (e["sha256"] for pair in pairs for e in pair))
        doubts = [
            {
                "kind": KINDS[doubt["kind"]],
                "score": doubt["score"],
                "pair": [e | {"audio": players[e["speaker"], e["sha256"]]} for e in pair],
            }
            for doubt, pair in zip(page, pairs, strict=True)
        ]
        context |= {"page": page, "doubts": doubts, "system": TITLES[check.result["system"]]}
    return render(request, "search/labels.html", context)


def export_labels(request: Request, corpus_id: int) -> HttpResponse:
    corpus = _corpus(request, corpus_id)
    check = corpus.label_checks.last()
    if not (check and check.result):
        raise Http404
    rows = [
        [
            KINDS[doubt["kind"]],
            *(
                doubt[side][name]
                for side in ("first", "second")
                for name in ("speaker", "recording")
            ),
            doubt["score"],
        ]
        for doubt in check.result["doubts"]
    ]
    audit.record(request.user, "corpus.export", f"exported the doubts about corpus {corpus.pk}")
    columns = ["doubt", "speaker", "file", "other_speaker", "other_file", "score"]
    return csv_download(f"corpus-{corpus.pk}-doubts.csv", columns, rows)


def _corpus(request: Request, corpus_id: int) -> Corpus:
    access.require_staff(request.user)
    return get_object_or_404(corpora.ready_corpora(), pk=corpus_id)


def _leads(search: Search) -> list[dict]:
    if search.result is None:
        raise Http404
    return search.result["leads"]


urlpatterns = [
    path("search/", start, name="search"),
    path("cases/<int:case_id>/searches/", of_case, name="search_case"),
    path("search/<int:search_id>/", result, name="search_result"),
    path("search/<int:search_id>/scores.svg", plot, name="search_plot"),
    path("search/<int:search_id>/leads.csv", export, name="search_export"),
    path("corpora/<int:corpus_id>/labels/", labels, name="search_labels"),
    path("corpora/<int:corpus_id>/labels.csv", export_labels, name="search_labels_export"),
]
