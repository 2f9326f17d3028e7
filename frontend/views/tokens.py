"""Making and revoking API tokens."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from cases import accounts, tokens
from frontend.forms.accounts import TokenForm
from frontend.forms.base import refusals_on, submitted
from frontend.http import Request, page_of


def listing(request: Request) -> HttpResponse:
    form, secret = submitted(request, TokenForm, user=request.user), None
    if form.is_valid():
        with refusals_on(form), transaction.atomic():
            client = form.cleaned_data.pop("client", "")
            user = accounts.account_for_token(request.user, client) if client else request.user
            secret = tokens.issue(request.user, user, **form.cleaned_data)
            form = TokenForm(user=request.user)
    page = page_of(request, tokens.visible_tokens(request.user))
    return render(request, "accounts/tokens.html", {"form": form, "secret": secret, "page": page})


@require_POST
def revoke(request: Request, apitoken_id: int) -> HttpResponse:
    token = get_object_or_404(tokens.visible_tokens(request.user), pk=apitoken_id)
    tokens.revoke(request.user, token)
    messages.success(request, "The token is revoked.")
    return redirect("tokens")


urlpatterns = [
    path("account/tokens/", listing, name="tokens"),
    path("account/tokens/<int:apitoken_id>/revoke/", revoke, name="token_revoke"),
]
