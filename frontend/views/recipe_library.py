"""The lab's saved recipes, impulse responses and noises."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from cases import access
from cases.conditions import library
from cases.models.conditions import LabSound, SavedRecipe
from frontend.forms.base import refusals_on, submitted
from frontend.forms.conditions import SoundForm
from frontend.http import Request


def listing(request: Request) -> HttpResponse:
    access.require_staff(request.user)
    form = submitted(request, SoundForm)
    if form.is_valid():
        with refusals_on(form):
            sound = library.add_sound(request.user, **form.cleaned_data)
            messages.success(request, f"“{sound}” can now be chosen in any recipe.")
            return redirect("recipes")
    context = {
        "recipes": SavedRecipe.objects.select_related("created_by"),
        "sounds": LabSound.objects.all(),
        "form": form,
    }
    return render(request, "conditions/library.html", context)


@require_POST
def remove(request: Request, savedrecipe_id: int) -> HttpResponse:
    access.require_staff(request.user)
    library.remove_recipe(request.user, get_object_or_404(SavedRecipe, pk=savedrecipe_id))
    messages.success(request, "The recipe is removed. Cases that used it keep their own copies.")
    return redirect("recipes")


urlpatterns = [
    path("recipes/", listing, name="recipes"),
    path("recipes/<int:savedrecipe_id>/remove/", remove, name="recipes_remove"),
]
