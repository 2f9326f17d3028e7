"""The population explorer: its maps, correlations, agreement and fusion."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from analysis.explorer import summaries
from analysis.explorer.correlations import ALPHA
from analysis.explorer.survey import TITLES
from cases import access, audit, corpora, explorations, reference_voices, samples
from cases.models.corpus import Corpus, Population
from cases.models.exploration import Exploration
from cases.reference_profiles import ratings_of
from cases.reference_voices import Audible
from frontend.forms.base import refusals_on, submitted
from frontend.forms.tools import ExplorationForm
from frontend.http import Request, csv_download, svg

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def of_population(request: Request, population_id: int) -> HttpResponse:
    right: access.Right = "work" if request.method == "POST" else "read"
    case, population = access.get_in_case(request.user, Population, population_id, right)
    return _start(
        request,
        population.corpus,
        lambda **given: explorations.explore_population(request.user, population, **given),
        case.explorations.filter(population=population),
        {"case": case, "subject": population},
    )


def of_corpus(request: Request, corpus_id: int) -> HttpResponse:
    access.require_staff(request.user)
    corpus = get_object_or_404(corpora.ready_corpora(), pk=corpus_id)
    return _start(
        request,
        corpus,
        lambda **given: explorations.explore_corpus(request.user, corpus, **given),
        corpus.explorations.filter(case=None),
        {"subject": corpus},
    )


def result(request: Request, exploration_id: int) -> HttpResponse:
    row = explorations.open_exploration(request.user, exploration_id)
    context: dict[str, Any] = {"case": row.case, "row": row, "survey": row.result}
    if survey := row.result:
        audit.record_read(
            request.user, "exploration.view", f"read exploration {row.pk}", case=row.case
        )
        chart = _chart(row, request.GET.get("map", survey["maps"][0]["measure"]))
        context |= _map(row, chart) | {
            "measures": [(one["measure"], TITLES[one["measure"]]) for one in survey["maps"]],
            "rated": sum(bool(speaker["profile"]) for speaker in survey["speakers"]),
            "standing": [cell for cell in survey["correlations"] if cell["q"] <= ALPHA],
            "agreements": [_titled(pair, "first", "second") for pair in survey["agreements"]],
            "fusions": [
                fusion | {"parts": [_titled(part, "measure") for part in fusion["contributions"]]}
                for fusion in row.fusions
            ],
        }
        if row.case and not set(row.samples.all()) <= set(samples.current_samples(row.case)):
            context["stale"] = ["The case's samples have changed since they were put on this map."]
    return render(request, "explorer/result.html", context)


def plot(request: Request, exploration_id: int, name: str) -> HttpResponse:
    from analysis.plots import population

    row = explorations.open_exploration(request.user, exploration_id)
    survey = row.result or {}
    if name == "correlations" and survey.get(name):
        return svg(population.correlation_heat_map(survey[name]))
    if name == "agreements" and survey.get(name):
        return svg(population.agreement_heat_map(survey[name], TITLES))
    chart = _chart(row, name.removeprefix("aic-"))
    return svg(population.aic_plot(chart["aic"]) if name.startswith("aic-") else _draw(row, chart))


def export(request: Request, exploration_id: int, name: str) -> HttpResponse:
    row = explorations.open_exploration(request.user, exploration_id)
    if row.result is None:
        raise Http404
    if name == "speakers":
        table = summaries.speaker_table(row.result)
    elif name == "fusion":
        table = summaries.fusion_table(row.fusions)
    elif name in ("correlations", "agreements"):
        table = summaries.record_table(row.result[name])
    else:
        table = summaries.divergence_table(
            row.result, row.divergences[_chart(row, name)["measure"]]
        )
    sentence = f"exported the {name} table of exploration {row.pk}"
    audit.record(request.user, "exploration.export", sentence, case=row.case)
    return csv_download(f"exploration-{row.pk}-{name}.csv", *table)


def _start(
    request: Request,
    corpus: Corpus,
    explore: Callable[..., Exploration],
    earlier: QuerySet[Exploration],
    context: dict[str, Any],
) -> HttpResponse:
    form = submitted(request, ExplorationForm, ratings=ratings_of(corpus), frozen="case" in context)
    if form.is_valid():
        with refusals_on(form):
            return redirect("population_exploration", explore(**form.cleaned_data).pk)
    earlier = earlier.select_related("job").defer("result", "divergences", "ratings")
    context |= {"form": form, "corpus": corpus, "earlier": earlier[:50]}
    return render(request, "explorer/start.html", context)


def _chart(row: Exploration, measure: str) -> dict[str, Any]:
    for chart in (row.result or {}).get("maps", []):
        if chart["measure"] == measure:
            return chart
    raise Http404


def _titled(record: dict[str, Any], *fields: str) -> dict[str, Any]:
    return record | {field: TITLES[record[field]] for field in fields}


def _draw(row: Exploration, chart: dict[str, Any]) -> "Figure":
    from analysis.plots.population import map_plot

    visitors = explorations.visitors_of(row)
    return map_plot(chart, {name: sample.recording.role for name, sample in visitors.items()})


def _map(row: Exploration, chart: dict[str, Any]) -> dict[str, Any]:
    """Everyone on the map with their place in its picture, their profile and their audio."""
    from analysis.plots.population import map_places

    assert row.result
    speakers, points = row.result["speakers"], [*chart["speakers"], *chart["visitors"]]
    players = reference_voices.audible(row.corpus, (speaker["sha256"] for speaker in speakers))
    extras: list[dict[str, Any]] = [
        {"audio": players[speaker["name"], speaker["sha256"]]} for speaker in speakers
    ]
    extras += [
        {"audio": Audible.of(sample), "sample": sample}
        for sample in explorations.visitors_of(row).values()
    ]
    places = map_places(_draw(row, chart), points)
    people = [
        person | point | extra | {"place": place, "vpa": summaries.profile_words(person["profile"])}
        for person, point, extra, place in zip(
            [*speakers, *row.result["visitors"]], points, extras, places, strict=True
        )
    ]
    own, clusters = people[: len(speakers)], []
    for cluster in chart["clusters"]:
        names = [person["name"] for person in own if person["cluster"] == cluster["number"]]
        clusters.append(cluster | {"names": names, "vpa": summaries.group_words(speakers, names)})
    return {
        "chart": chart,
        "people": people,
        "speakers": own,
        "visitors": people[len(speakers) :],
        "outliers": [person for person in own if person["outlier"]],
        "clusters": clusters,
    }


ROW = "explorations/<int:exploration_id>/"
urlpatterns = [
    path("populations/<int:population_id>/explore/", of_population, name="population_explore"),
    path("corpora/<int:corpus_id>/explore/", of_corpus, name="corpus_explore"),
    path(ROW, result, name="population_exploration"),
    path(f"{ROW}<slug:name>.svg", plot, name="population_exploration_plot"),
    path(f"{ROW}<slug:name>.csv", export, name="population_exploration_export"),
]
