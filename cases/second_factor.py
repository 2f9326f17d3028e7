"""Time-based one-time codes as a second factor, and the lab's rules for logging in."""

from django.db import transaction
from django.db.models import QuerySet
from django_otp.plugins.otp_totp.models import TOTPDevice

from analysis.errors import Refusal
from cases import access, audit
from cases.compiled import compiled, first
from cases.models.oversight import LoginPolicy
from cases.models.user import User


def login_policy() -> LoginPolicy:
    return first(_policies()) or LoginPolicy(pk=1)


@compiled
def _policies() -> QuerySet[LoginPolicy]:
    return LoginPolicy.objects.order_by("pk")


@transaction.atomic
def set_login_policy(actor: User, *, require_second_factor: bool, idle_minutes: int) -> None:
    access.require_manager(actor)
    old = login_policy()
    changes = {
        "second factor required": (old.require_second_factor, require_second_factor),
        "idle minutes": (old.idle_minutes, idle_minutes),
    }
    LoginPolicy(old.pk, require_second_factor, idle_minutes).save()
    audit.record(actor, "lab.logins", "set the rules for logging in", changes=changes)


def is_enrolled(user: User) -> bool:
    return bool(_confirmed_devices(user.pk))


@compiled
def _confirmed_devices(user_id: int) -> QuerySet[TOTPDevice, int]:
    return TOTPDevice.objects.filter(user=user_id, confirmed=True).values_list("pk", flat=True)


def device_of(user: User) -> TOTPDevice:
    """The user's key; it counts once a code from it has been checked."""
    return TOTPDevice.objects.get_or_create(user=user, defaults={"confirmed": False})[0]


def check_code(user: User, code: str) -> TOTPDevice:
    """Each code works once, and wrong ones slow the next try. The first right one enrols."""
    with transaction.atomic():
        device = TOTPDevice.objects.select_for_update().get(pk=device_of(user).pk)
        if not device.verify_token(code.replace(" ", "")):
            audit.record(None, "login.fail", f"refused a code for the account {user.username}")
        elif device.confirmed:
            audit.record(user, "login.code", "gave their second factor")
            return device
        else:
            device.confirmed = True
            device.save(update_fields=["confirmed"])
            audit.record(user, "user.factor", "set up a second factor")
            return device
    raise Refusal("That code is wrong, used, or came too soon after a wrong one. Try the next.")


@transaction.atomic
def remove(actor: User | None, user: User) -> None:
    if actor != user:
        access.require_manager(actor)
    TOTPDevice.objects.filter(user=user).delete()
    audit.record(actor, "user.factor", f"removed the second factor of {user}")
