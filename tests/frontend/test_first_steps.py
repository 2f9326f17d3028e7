import pytest
from django.urls import reverse

from cases import accounts
from cases.models.user import User

NEW = {
    "name": "Lab Manager",
    "username": "first",
    "password": "seven pale horses",
    "again": "seven pale horses",
}


@pytest.mark.django_db
def test_the_set_up_link_works_once(client):
    link = reverse("set_up", args=[accounts.first_manager_token()])
    assert client.post(link, NEW).status_code == 302
    assert User.objects.get().is_manager
    assert client.post(link, NEW | {"username": "second"}).status_code == 400
    assert User.objects.count() == 1


@pytest.mark.django_db
def test_a_guessed_set_up_link_makes_nobody(client):
    assert client.post("/setup/guess/", NEW).status_code == 400
    assert not User.objects.exists()


@pytest.mark.django_db
def test_the_site_answers_before_the_first_account(client):
    assert "no manager yet" in client.get("/", follow=True).text


def test_a_new_user_sets_a_password_by_a_link_that_then_stops_working(client, manager):
    client.force_login(manager)
    reply = client.post("/people/", {"name": "New", "username": "new", "role": "analyst"})
    link = reply.context["link"]
    client.logout()
    assert client.post(link, NEW).status_code == 302
    assert User.objects.get(username="new").check_password(NEW["password"])
    assert client.get(link).status_code == 400


def test_a_stranger_is_told_that_the_case_does_not_exist(client, case, stranger):
    client.force_login(stranger)
    assert client.get(reverse("case", args=[case.pk])).status_code == 404
    assert case.reference not in client.get("/").text


def test_each_early_step_opens(client, analyst, case, population):
    client.force_login(analyst)
    for route in ("case", "case_details", "recording", "population"):
        assert case.reference in client.get(reverse(route, args=[case.pk])).text
    define = reverse("population_define", args=[case.pk, population.corpus_id])
    assert client.get(define).context["census"]["speakers"] == 22
