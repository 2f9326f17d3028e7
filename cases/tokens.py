"""API tokens: hashed at rest, scoped, expiring and revocable."""

import secrets
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from analysis.cache import digest
from analysis.errors import Refusal
from cases import access, audit
from cases.compiled import compiled, first
from cases.models.token import ApiToken
from cases.models.user import User

DEFAULT_DAYS = 90
MAX_DAYS = 730


def find(secret: str) -> ApiToken | None:
    return first(_live(digest(secret), timezone.now()))


@compiled
def _live(sha256: str, now: datetime) -> QuerySet[ApiToken]:
    live = ApiToken.objects.filter(expires_at__gt=now, user__is_active=True)
    return live.select_related("user").filter(sha256=sha256)


def visible_tokens(user: User) -> QuerySet[ApiToken]:
    tokens = ApiToken.objects.select_related("user")
    return tokens if user.is_manager else tokens.filter(user=user)


@transaction.atomic
def issue(
    actor: User | None, user: User, *, label: str, scope: str, days: int = DEFAULT_DAYS
) -> str:
    """The token, which cannot be read again. Staff make their own; managers make clients'."""
    if user != actor:
        access.require_manager(actor)
    if user.role == User.Role.CLIENT and scope != ApiToken.Scope.UPLOAD:
        raise Refusal("An upload client's token can have only the upload scope.")
    if actor and user != actor and user.role != User.Role.CLIENT:
        raise Refusal(f"{user} is staff, and makes their own tokens.")
    if not user.is_active:
        raise Refusal(f"The account {user.username} is deactivated. A manager can reactivate it.")
    if not 1 <= days <= MAX_DAYS:
        raise Refusal(f"A token lasts from 1 to {MAX_DAYS} days.")
    secret, expires_at = secrets.token_hex(32), timezone.now() + timedelta(days=days)
    token = user.tokens.create(
        sha256=digest(secret), label=label, scope=scope, expires_at=expires_at
    )
    sentence = f"issued token {token.pk} to {user}, with the {scope} scope, for {days} days"
    audit.record(actor, "token.issue", sentence, user=user.pk)
    return secret


@transaction.atomic
def revoke(actor: User | None, token: ApiToken) -> None:
    user = token.user
    if user != actor:
        access.require_manager(actor)
    audit.record(actor, "token.revoke", f"revoked token {token.pk} of {user}", user=user.pk)
    token.delete()


def revoke_all(actor: User | None, user: User) -> int:
    tokens = list(ApiToken.objects.filter(user=user))
    for token in tokens:
        revoke(actor, token)
    return len(tokens)
