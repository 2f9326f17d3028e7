"""The Conditions step: each exhibit's estimate and recipe, and whether the simulation is fair."""

import json

from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from analysis.conditions.recipe import Recipe
from analysis.conditions.results import Estimate
from cases import access, audit, blinding, populations
from cases.conditions import choosing, library
from cases.models.conditions import SavedRecipe
from cases.models.recording import Recording
from frontend.forms.base import refusals_on, submitted
from frontend.forms.conditions import RecipeForm, SaveRecipeForm
from frontend.http import Request, download, ranged, svg


def listing(request: Request, case_id: int) -> HttpResponse:
    case = access.get_case(request.user, case_id)
    groups = choosing.visible_groups(request.user, case)
    context = {
        "case": case,
        "groups": groups,
        "unestimated": any(not group.revisions for group in groups),
        "population": populations.main_population(case),
        "known_hidden": blinding.hides_known(request.user, case),
        "may_work": "work" in access.rights(request.user, case),
    }
    return render(request, "conditions/list.html", context)


@require_POST
def estimate_all(request: Request, case_id: int) -> HttpResponse:
    case = access.get_case(request.user, case_id, "work")
    for group in choosing.visible_groups(request.user, case):
        if not group.revisions:
            choosing.choose(request.user, group.samples[0].recording)
    return redirect("conditions", case.pk)


@require_POST
def estimate(request: Request, recording_id: int) -> HttpResponse:
    _, recording = access.get_in_case(request.user, Recording, recording_id, "work")
    return redirect("conditions_recipe", choosing.choose(request.user, recording).pk)


def edit(request: Request, recording_id: int) -> HttpResponse:
    case, recording = access.get_in_case(request.user, Recording, recording_id, "work")
    group = choosing.group_of(request.user, recording)
    start = (group.newest and group.newest.steps) or Recipe()
    saved = None
    if (wanted := request.GET.get("saved", "")).isdecimal():
        saved = get_object_or_404(SavedRecipe, pk=wanted)
        start = saved.steps
    estimates = [Estimate.from_json(row.estimate) for row in group.revisions if row.estimate]
    measured = estimates[-1].recipe.noise if estimates else None
    form = submitted(request, RecipeForm, recipe=start, measured=measured)
    if form.is_valid():
        with refusals_on(form):
            reason = form.cleaned_data["reason"]
            chosen = choosing.choose(request.user, recording, form.recipe(), reason=reason)
            return redirect("conditions_recipe", chosen.pk)
    context = {"group": group, "form": form, "saved": saved, "library": SavedRecipe.objects.all()}
    return render(request, "conditions/edit.html", {"case": case, **context})


def recipe(request: Request, simulation_id: int) -> HttpResponse:
    right: access.Right = "work" if request.method == "POST" else "read"
    simulation = choosing.open_simulation(request.user, simulation_id, right)
    case, marked = simulation.case, list(simulation.samples.select_related("recording"))
    form = submitted(request, SaveRecipeForm)
    if form.is_valid():
        with refusals_on(form):
            saved = library.save_recipe(request.user, simulation, form.cleaned_data["name"])
            messages.success(request, f"Saved for the lab as “{saved}”, without any case audio.")
            return redirect("conditions_recipe", simulation.pk)
    group = next((g for g in choosing.groups(case) if simulation in g.revisions), None)
    examples = range(len(marked), len(marked) + choosing.EXAMPLES)
    context = {
        "case": case,
        "simulation": simulation,
        "recording": marked[0].recording,
        "samples": marked,
        "group": group,
        "current": group is not None and group.newest == simulation,
        "estimate": simulation.estimate and Estimate.from_json(simulation.estimate),
        "checks": list(zip(marked, simulation.checks, strict=False)),
        "examples": [n for n in examples if choosing.example_path(simulation, n).exists()],
        "form": form,
        "may_work": "work" in access.rights(request.user, case),
    }
    return render(request, "conditions/recipe.html", context)


def recipe_file(request: Request, simulation_id: int) -> HttpResponse:
    simulation = choosing.open_simulation(request.user, simulation_id)
    if simulation.recipe is None:
        raise Http404
    sentence = f"downloaded recipe {simulation.pk}"
    audit.record_read(request.user, "conditions.download", sentence, case=simulation.case)
    text = json.dumps(simulation.recipe, indent=1)
    return download(text, f"recipe-{simulation.pk}.json", "application/json")


def spectra(request: Request, simulation_id: int, number: int) -> HttpResponse:
    from analysis.plots.condition_spectra import condition_spectra

    simulation = choosing.open_simulation(request.user, simulation_id)
    if number >= len(simulation.checks):
        raise Http404
    side = simulation.samples.all()[0].recording.role
    return svg(condition_spectra(simulation.checks[number]["spectra"], side))


def example(request: Request, simulation_id: int, number: int) -> HttpResponseBase:
    simulation = choosing.open_simulation(request.user, simulation_id)
    file = choosing.example_path(simulation, number)
    if not file.exists():
        raise Http404
    what = "the exhibit" if number < len(simulation.checks) else "a simulated recording"
    sentence = f"played {what} beside recipe {simulation.pk}"
    audit.record_read(request.user, "conditions.play", sentence, case=simulation.case)
    return ranged(request, file.open("rb"), "audio/wav")


_RECIPE = "conditions/<int:simulation_id>"
urlpatterns = [
    path("cases/<int:case_id>/conditions/", listing, name="conditions"),
    path("cases/<int:case_id>/conditions/estimate/", estimate_all, name="conditions_estimate_all"),
    path(
        "recordings/<int:recording_id>/conditions/estimate/", estimate, name="conditions_estimate"
    ),
    path("recordings/<int:recording_id>/conditions/edit/", edit, name="conditions_edit"),
    path(f"{_RECIPE}/", recipe, name="conditions_recipe"),
    path(f"{_RECIPE}/recipe.json", recipe_file, name="conditions_file"),
    path(f"{_RECIPE}/spectra/<int:number>.svg", spectra, name="conditions_spectra"),
    path(f"{_RECIPE}/audio/<int:number>.wav", example, name="conditions_example"),
]
