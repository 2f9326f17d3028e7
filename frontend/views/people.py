"""A manager's list of accounts."""

from django.contrib import messages
from django.forms.models import model_to_dict
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from cases import access, accounts, second_factor
from cases.models.user import User
from frontend.forms.accounts import NewUserForm, UserForm
from frontend.forms.base import refusals_on, submitted
from frontend.http import Request, page_of


def people(request: Request) -> HttpResponse:
    access.require_manager(request.user)
    form = submitted(request, NewUserForm)
    if form.is_valid():
        with refusals_on(form):
            return _password_link(request, accounts.add_user(request.user, **form.cleaned_data))
    page = page_of(request, User.objects.order_by("-is_active", "username"))
    return render(request, "accounts/people.html", {"form": form, "page": page})


def person(request: Request, user_id: int) -> HttpResponse:
    access.require_manager(request.user)
    user = get_object_or_404(User, pk=user_id)
    form = submitted(request, UserForm, initial=model_to_dict(user, list(UserForm.base_fields)))
    if form.is_valid():
        with refusals_on(form):
            accounts.change_user(request.user, user, **form.cleaned_data)
            messages.success(request, f"Saved the account of {user}.")
            return redirect("people" if user != request.user else "home")
    return render(
        request,
        "accounts/person.html",
        {"form": form, "person": user, "enrolled": second_factor.is_enrolled(user)},
    )


@require_POST
def reset_password(request: Request, user_id: int) -> HttpResponse:
    access.require_manager(request.user)
    user = get_object_or_404(User, pk=user_id)
    accounts.reset_password(request.user, user)
    return _password_link(request, user)


def _password_link(request: Request, user: User) -> HttpResponse:
    link = reverse("choose_password", args=[user.pk, accounts.password_token(user)])
    context = {"person": user, "link": request.build_absolute_uri(link)}
    return render(request, "accounts/password_link.html", context)


urlpatterns = [
    path("people/", people, name="people"),
    path("people/<int:user_id>/", person, name="person"),
    path("people/<int:user_id>/reset/", reset_password, name="reset_password"),
]
