"""Getting in: the first manager, logging in, one-time password links, and one's own account."""

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.tokens import default_token_generator
from django.contrib.auth.views import LoginView, LogoutView
from django.forms.models import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from analysis.errors import Refusal
from cases import accounts, second_factor
from cases.models.user import User
from frontend.forms.accounts import ChangePasswordForm, FirstManagerForm, PasswordForm, ProfileForm
from frontend.forms.base import refusals_on, submitted
from frontend.http import Request


@login_not_required
def log_in(request: HttpRequest) -> HttpResponse:
    context = {"needs_set_up": accounts.first_manager_token() is not None}
    view = LoginView.as_view(template_name="accounts/login.html", extra_context=context)
    return view(request)  # type: ignore[return-value]


@login_not_required
def set_up(request: HttpRequest, token: str) -> HttpResponse:
    if not accounts.opens_set_up(token):
        raise Refusal("This set-up link is wrong or has been used. Log in, or ask a manager.")
    form = submitted(request, FirstManagerForm)
    if form.is_valid():
        with refusals_on(form):
            del form.cleaned_data["again"]
            user = accounts.create_first_manager(token, **form.cleaned_data)
            login(request, user, "frontend.sessions.Accounts")
            return redirect("home")
    context = {"form": form, "heading": "Create the first manager", "button": "Create account"}
    return render(request, "accounts/gate.html", context)


@login_not_required
def choose_password(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    user = User.objects.filter(pk=user_id, is_active=True).first()
    if user is None or not default_token_generator.check_token(user, token):
        raise Refusal("This link is wrong, used or out of date. Ask a manager for a new one.")
    form = submitted(request, PasswordForm)
    if form.is_valid():
        accounts.set_password(user, form.cleaned_data["password"])
        messages.success(request, f"Your password is set. Log in as {user.username}.")
        return redirect("login")
    context = {"form": form, "heading": f"Choose a password for {user}", "button": "Set password"}
    return render(request, "accounts/gate.html", context)


def account(request: Request) -> HttpResponse:
    initial = model_to_dict(request.user, list(ProfileForm.base_fields))
    form = submitted(request, ProfileForm, initial=initial)
    if form.is_valid():
        accounts.change_user(request.user, request.user, **form.cleaned_data)
        messages.success(request, "Saved.")
        return redirect("account")
    return render(
        request,
        "accounts/account.html",
        {"form": form, "enrolled": second_factor.is_enrolled(request.user)},
    )


def change_password(request: Request) -> HttpResponse:
    form = submitted(request, ChangePasswordForm, user=request.user)
    if form.is_valid():
        accounts.set_password(request.user, form.cleaned_data["password"])
        update_session_auth_hash(request, request.user)
        messages.success(request, "Your password is changed.")
        return redirect("account")
    context = {"form": form, "heading": "Change your password", "button": "Change password"}
    return render(request, "accounts/gate.html", context)


urlpatterns = [
    path("login/", log_in, name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("setup/<token>/", set_up, name="set_up"),
    path("password/<int:user_id>/<token>/", choose_password, name="choose_password"),
    path("account/", account, name="account"),
    path("account/password/", change_password, name="change_password"),
]
