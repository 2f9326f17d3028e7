import time

import pytest
from django_otp.oath import totp

from analysis.errors import Refusal
from cases import accounts, second_factor
from tests.fixtures.lab import PASSWORD


def log_in(client, user, password=PASSWORD):
    return client.post("/login/", {"username": user.username, "password": password})


def lands_on(client):
    return client.get("/", follow=True).resolver_match.url_name


def code_for(user):
    return f"{totp(second_factor.device_of(user).bin_key):06}"


def test_a_required_second_factor_holds_every_page_until_it_is_set_up(client, manager, analyst):
    second_factor.set_login_policy(manager, require_second_factor=True, idle_minutes=30)
    log_in(client, analyst)
    assert lands_on(client) == "second_factor"
    client.post("/login/code/", {"code": code_for(analyst)})
    assert lands_on(client) == "home"


def test_a_password_alone_neither_gets_in_nor_shows_or_removes_the_key(client, analyst):
    used = code_for(analyst)
    second_factor.check_code(analyst, used)
    log_in(client, analyst)
    assert "qr" not in client.get("/login/code/").context
    client.post(f"/people/{analyst.pk}/second-factor/remove/")
    client.post("/login/code/", {"code": used})
    assert second_factor.is_enrolled(analyst)
    assert lands_on(client) == "second_factor"


@pytest.mark.parametrize(("idle_minutes", "page"), [(29, "home"), (31, "login")])
def test_an_idle_login_ends(client, analyst, idle_minutes, page):
    log_in(client, analyst)
    session = client.session
    session["active_s"] = time.time() - 60 * idle_minutes
    session.save()
    assert lands_on(client) == page


def test_deactivation_ends_logins_for_good(client, manager, analyst):
    log_in(client, analyst)
    accounts.change_user(manager, analyst, is_active=False)
    accounts.change_user(manager, analyst, is_active=True)
    assert lands_on(client) == "login"


def test_a_reset_ends_logins(client, manager, analyst):
    log_in(client, analyst)
    accounts.reset_password(manager, analyst)
    assert lands_on(client) == "login"


def test_guessing_locks_one_account_and_not_the_lab(client, manager, analyst):
    for _ in range(5):
        log_in(client, analyst, "a guess")
    assert log_in(client, analyst).status_code == 429
    assert log_in(client, manager).status_code == 302


def test_the_last_manager_cannot_step_down(manager):
    with pytest.raises(Refusal, match="one active manager"):
        accounts.change_user(manager, manager, role="analyst")
