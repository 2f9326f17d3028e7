"""Defining a case's relevant population, with a live view of who is in it."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from analysis.errors import Refusal
from cases import access, corpora, populations
from cases.compiled import compiled
from cases.models.corpus import CorpusEntry, Population
from frontend.forms.base import refusals_on, submitted
from frontend.forms.corpora import PopulationForm
from frontend.http import Request

SHOWN_SPEAKERS = 500


def listing(request: Request, case_id: int) -> HttpResponse:
    case = access.get_case(request.user, case_id)
    context = {
        "case": case,
        "populations": _newest_first(case.pk),
        "corpora": corpora.corpora_for(case),
    }
    return render(request, "populations/list.html", context)


@compiled
def _newest_first(case_id: int) -> QuerySet[Population]:
    return Population.objects.filter(case=case_id).select_related("corpus").reverse()


def define(request: Request, case_id: int, corpus_id: int) -> HttpResponse:
    case = access.get_case(request.user, case_id, "work")
    corpus = get_object_or_404(corpora.ready_corpora(), pk=corpus_id)
    metadata = corpora.entries_of(corpus).values_list("metadata", flat=True)
    form = submitted(request, PopulationForm, metadata=metadata, initial=request.GET.dict())
    if not request.htmx and form.is_valid():
        with refusals_on(form):
            words = {k: form.cleaned_data[k] for k in ("name", "rationale", "exclusion_reason")}
            populations.freeze(request.user, case, corpus, **words, **form.selection())
            messages.success(request, "The population is frozen.")
            return redirect("population", case.pk)
    try:
        context = _who(populations.matching(corpus, **form.selection()))
    except Refusal as refusal:
        context = {"problem": refusal}
    template = "populations/members.html" if request.htmx else "populations/define.html"
    return render(request, template, {"case": case, "corpus": corpus, "form": form, **context})


def frozen(request: Request, population_id: int) -> HttpResponse:
    case, population = access.get_in_case(request.user, Population, population_id)
    context = _who(population.entries.select_related("speaker", "recording"))
    return render(
        request, "populations/population.html", {"case": case, "population": population, **context}
    )


def _who(entries: Iterable[CorpusEntry]) -> dict[str, Any]:
    members = [entry.member() for entry in entries]
    by_speaker = defaultdict(list)
    for member in members:
        by_speaker[member.speaker].append(member)
    speakers = [
        {
            "code": code,
            "sessions": len({member.session for member in own}),
            "metadata": own[0].metadata,
        }
        for code, own in sorted(by_speaker.items())[:SHOWN_SPEAKERS]
    ]
    return {"census": corpora.census(members), "speakers": speakers}


urlpatterns = [
    path("cases/<int:case_id>/populations/", listing, name="population"),
    path("cases/<int:case_id>/populations/new/<int:corpus_id>/", define, name="population_define"),
    path("populations/<int:population_id>/", frozen, name="population_frozen"),
]
