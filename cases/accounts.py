"""Accounts: the first manager, adding people, and one-time links that set a password."""

import re
from typing import Any

from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.utils.crypto import constant_time_compare, salted_hmac

from analysis.errors import Refusal
from cases import access, audit, tokens
from cases.models.user import User


def first_manager_token() -> str | None:
    """The secret in the set-up link. There is none once the lab has had a manager."""
    if User.objects.filter(role=User.Role.MANAGER).exists():
        return None
    return salted_hmac("first manager", "", algorithm="sha256").hexdigest()


def opens_set_up(token: str) -> bool:
    expected = first_manager_token()
    return expected is not None and constant_time_compare(token, expected)


@transaction.atomic
def create_first_manager(token: str, *, username: str, name: str, password: str) -> User:
    audit.lock_chain()
    if not opens_set_up(token):
        raise Refusal("This link has been used. Log in, or ask a manager for an account.")
    user = User.objects.create_user(username, password=password, name=name, role=User.Role.MANAGER)
    audit.record(user, "user.add", "became the first manager", user=user.pk)
    return user


@transaction.atomic
def add_user(actor: User | None, *, username: str, name: str = "", role: str) -> User:
    """The account has no password until its owner follows a link with `password_token`."""
    access.require_manager(actor)
    if not re.fullmatch(r"[\w.@+-]{1,150}", username):
        raise Refusal("A username has up to 150 letters, digits and @ . + - _, and no spaces.")
    if User.objects.filter(username__iexact=username).exists():
        raise Refusal(f"The username {username} is taken. Choose another.")
    user = User.objects.create_user(username, name=name, role=role)
    audit.record(actor, "user.add", f"added {user} as {role}", user=user.pk)
    return user


def account_for_token(actor: User | None, username: str) -> User:
    """The account of that name, or else a new upload client."""
    access.require_manager(actor)
    existing = User.objects.filter(username__iexact=username).first()
    return existing or add_user(actor, username=username, role=User.Role.CLIENT)


def password_token(user: User) -> str:
    """Good for three days, and only until the password changes."""
    return default_token_generator.make_token(user)


@transaction.atomic
def reset_password(actor: User | None, user: User) -> None:
    """Void the password, which also ends the user's logins."""
    access.require_manager(actor)
    if user.role == User.Role.CLIENT:
        raise Refusal("An upload client has tokens, not a password.")
    if user == actor:
        raise Refusal("Change your own password on your account page.")
    user.set_unusable_password()
    user.save(update_fields=["password"])
    audit.record(actor, "user.reset", f"reset the password of {user}", user=user.pk)


@transaction.atomic
def set_password(user: User, password: str) -> None:
    user.set_password(password)
    user.save(update_fields=["password"])
    audit.record(user, "user.password", "set their password")


@transaction.atomic
def change_user(actor: User | None, user: User, **details: Any) -> None:
    """People change their own name and qualifications; a manager changes anything."""
    if user != actor or not details.keys() <= {"name", "qualifications"}:
        access.require_manager(actor)
    audit.lock_chain()
    user.refresh_from_db()
    changes = {k: (getattr(user, k), v) for k, v in details.items() if v != getattr(user, k)}
    if not changes:
        return
    if User.Role.CLIENT in changes.get("role", ()):
        raise Refusal("An upload client cannot become staff, nor the reverse. Add a new account.")
    was_manager = user.is_manager
    for name in changes:
        setattr(user, name, details[name])
    if not user.is_active:
        # Logins hang on the password's hash, so they stay ended if the account is reactivated.
        user.set_unusable_password()
        tokens.revoke_all(actor, user)
    user.save()
    if was_manager and not User.objects.filter(role=User.Role.MANAGER, is_active=True).exists():
        raise Refusal("The lab needs one active manager. Make someone else a manager first.")
    audit.record(actor, "user.change", f"changed the account of {user}", changes=changes)
