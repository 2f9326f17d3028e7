"""Setting up and giving the second factor, and a manager's rules for logging in."""

import base64

import django_otp
import segno
from django.contrib import messages
from django.forms.models import model_to_dict
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from cases import access, second_factor
from cases.models.user import User
from frontend.forms.accounts import CodeForm
from frontend.forms.base import refusals_on, submitted
from frontend.forms.managers import LoginPolicyForm
from frontend.http import Request


def code(request: Request) -> HttpResponse:
    form = submitted(request, CodeForm)
    if form.is_valid():
        with refusals_on(form):
            django_otp.login(request, second_factor.check_code(request.user, **form.cleaned_data))
            request.session.cycle_key()
            return redirect("home")
    context: dict[str, object] = {"form": form}
    if not (device := second_factor.device_of(request.user)).confirmed:
        context["qr"] = segno.make(device.config_url).svg_data_uri(scale=4, light="#fff")
        context["key"] = base64.b32encode(device.bin_key).decode()
    return render(request, "accounts/code.html", context)


@require_POST
def remove(request: Request, user_id: int) -> HttpResponse:
    if user_id != request.user.pk:
        access.require_manager(request.user)
    second_factor.remove(request.user, get_object_or_404(User, pk=user_id))
    messages.success(request, "The second factor is removed.")
    return redirect("account" if user_id == request.user.pk else "people")


def policy(request: Request) -> HttpResponse:
    access.require_manager(request.user)
    form = submitted(request, LoginPolicyForm, initial=model_to_dict(second_factor.login_policy()))
    if form.is_valid():
        second_factor.set_login_policy(request.user, **form.cleaned_data)
        messages.success(request, "The rules for logging in are saved.")
        return redirect("people")
    context = {"form": form, "heading": "Rules for logging in", "button": "Save"}
    return render(request, "accounts/gate.html", context)


urlpatterns = [
    path("login/code/", code, name="second_factor"),
    path("people/<int:user_id>/second-factor/remove/", remove, name="second_factor_remove"),
    path("people/rules/", policy, name="login_policy"),
]
