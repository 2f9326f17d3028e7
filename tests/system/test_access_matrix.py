"""Every route, generated from the URL configuration, against every kind of caller."""

import ast
import re
from pathlib import Path

import pytest
from django.apps import apps
from django.db import connection, models, transaction
from django.http import HttpResponse
from django.test import Client
from django.urls import URLResolver, get_resolver
from django.utils import timezone

import frontend
from cases import access, api, casework, tokens
from cases.models.case import Case
from cases.models.job import Job
from cases.models.user import User
from tests.fixtures.audit_watch import UnauditedRoute, Watch, audit_watch
from tests.fixtures.lab import make_user

SECRET = "QUUX"
METHODS = ("get", "post", "patch", "delete")
PUBLIC = {"login", "set_up", "choose_password", "health", "metrics", "api_docs", "api_schema"}
PUBLIC |= {"witness", "witness_begin", "witness_voice"}
MANAGERS_ONLY = {"audit", "audit_export", "audit_verify", "audit_case", "audit_case_export"}
MANAGERS_ONLY |= {"dashboard", "people", "person", "reset_password", "second_factor_remove"}
MANAGERS_ONLY |= {"login_policy", "retention", "case_assign", "lab", "api_EventList"}
MANAGERS_ONLY |= {"protocol_copy", "protocol_change"}
FOR_UPLOAD_CLIENTS = {"api_CaseList", "api_CaseDetail", "api_RecordingList"}
# What a reviewer may set going with an empty request: their own forms, and an export.
REVIEWERS_TABLES = {"cases_auditevent", "cases_auditdetail", "cases_assessment"}
REVIEWERS_TABLES |= {"cases_protocolversion", "cases_bundle", "cases_job"}


def routes(patterns=None, prefix="/"):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        elif pattern.name:
            yield pattern.name, prefix + str(pattern.pattern)


class Victim:
    """A case with one row of any table that a route names, marked wherever text goes."""

    def __init__(self, case, owner):
        self.rows = {Case: case, User: owner}

    def row(self, model):
        if model not in self.rows:
            self.rows[model] = self._make(model)
        return self.rows[model]

    def _make(self, model):
        values = {}
        for field in model._meta.fields:
            if field.is_relation:
                if not field.null or field.name in ("case", "recording"):
                    fresh = field.one_to_one and field.related_model is not Case
                    values[field.name] = (self._make if fresh else self.row)(field.related_model)
            elif not (field.primary_key or field.null or field.has_default()):
                values[field.name] = self._value(field, model)
        return model.objects.create(**values, **({"state": "done"} if model is Job else {}))

    def _value(self, field, model):
        if field.choices:
            return field.choices[0][0]
        text = SECRET if in_a_case(model) else "lab"
        samples = {
            models.DateField: timezone.now(),
            models.JSONField: {},
            models.BooleanField: False,
        }
        samples |= {models.CharField: text, models.TextField: text}
        return next((value for kind, value in samples.items() if isinstance(field, kind)), 1)

    def url(self, template):
        """The path, and whether it names something in the case."""
        named = []

        def fill(match):
            if match[1].endswith("_id"):
                named.append(model_named(match[1].removesuffix("_id")))
                return str(self.row(named[-1]).pk)
            return {"key": "vpa32", "sheet": "ratings"}.get(match[1], "1")

        return re.sub(r"<(?:\w+:)?(\w+)>", fill, template), any(map(in_a_case, named))


def model_named(name):
    """The table of that name, or else the one whose name ends so."""
    tables = apps.all_models["cases"]
    (model,) = [tables[name]] if name in tables else [tables[n] for n in tables if n.endswith(name)]
    return model


def in_a_case(model):
    parents = [f for f in model._meta.fields if f.is_relation and f.related_model is not model]
    owners = [f.related_model for f in parents if f.remote_field.on_delete is models.CASCADE]
    return model is Case or any(map(in_a_case, owners))


@pytest.fixture
def victim(analyst):
    case = casework.open_case(analyst, reference=SECRET, title=SECRET, instructions=SECRET)
    return Victim(case, analyst)


@pytest.fixture
def calls(victim, monkeypatch):
    """Every method of every route as one user, each rolled back."""
    urls = [(name, *victim.url(template)) for name, template in routes()]
    checked, rights = [], access.rights
    monkeypatch.setattr(access, "rights", lambda *asked: checked.append(1) or rights(*asked))

    def call_all(user, *, on_site=True):
        scope = "full" if on_site else "upload"
        token = "Token " + tokens.issue(None, user, label="Test", scope=scope) if user else ""
        client = Client(raise_request_exception=False, headers={"Authorization": token})
        if user and on_site:
            client.force_login(user)
        for name, url, of_case in urls:
            for method in METHODS if name.startswith("api_") else METHODS[:2] * (name != "logout"):
                checked.clear()
                with transaction.atomic(), connection.execute_wrapper(watch := Watch()):
                    reply = getattr(client, method)(url)
                    reply.body = reply.getvalue().decode(errors="replace")
                    transaction.set_rollback(True)
                assert not (reply.exc_info and reply.exc_info[0] is UnauditedRoute), reply.exc_info
                reply.changed, reply.access_checked = watch.changed, bool(checked)
                if reply.status_code != 405:
                    yield name, of_case, reply

    return call_all


def turned_away(reply):
    return reply.status_code == 401 or reply.get("Location", "").startswith("/login/")


def test_with_no_login_only_the_public_routes_answer(calls):
    answered = set()
    for name, _, reply in calls(None):
        assert SECRET not in reply.body, name
        answered |= set() if turned_away(reply) else {name}
    assert answered == PUBLIC


def test_a_stranger_learns_and_changes_nothing_of_a_case(calls, stranger):
    guarded = set()
    for name, of_case, reply in calls(stranger):
        assert SECRET not in reply.body, name
        if of_case:
            assert (reply.status_code, reply.changed) == (404, set()), name
            assert reply.access_checked, f"{name} gave 404 for some other reason"
            guarded.add(name)
    assert len(guarded) > 100


def test_an_upload_client_on_the_case_can_only_upload(calls, victim):
    client = make_user("intake", "client")
    casework.assign(None, victim.row(Case), client, "client")
    answered = {
        name
        for name, _, reply in calls(client, on_site=False)
        if not (turned_away(reply) or reply.status_code == 403)
    }
    assert answered - PUBLIC == FOR_UPLOAD_CLIENTS


@pytest.mark.parametrize("role", ["reviewer", "analyst"])
def test_staff_on_the_case_keep_to_their_role(calls, victim, role):
    user = make_user("colleague")
    casework.assign(None, victim.row(Case), user, role)
    for name, of_case, reply in calls(user):
        if name in MANAGERS_ONLY:
            assert reply.status_code == 403, name
        if role == "reviewer" and of_case:
            assert reply.changed <= REVIEWERS_TABLES, name
        if of_case and reply.status_code == 200 and reply.request["REQUEST_METHOD"] == "GET":
            read = "cases_auditevent" in reply.changed
            assert read or name in FOR_UPLOAD_CLIENTS, f"{name} showed the case and left no event"


def test_a_manager_is_refused_none_of_the_managers_routes(calls, manager):
    opened = {n for n, _, reply in calls(manager) if reply.status_code in (200, 302, 400)}
    assert opened >= MANAGERS_ONLY


def test_the_audit_watch_catches_a_route_that_forgets(rf, db):
    def forgetful(request):
        Case.objects.create(reference="Unrecorded")
        return HttpResponse()

    with pytest.raises(UnauditedRoute):
        audit_watch(forgetful)(rf.post("/"))
    with pytest.raises(UnauditedRoute):
        audit_watch(lambda request: HttpResponse(content_type="audio/wav"))(rf.get("/"))


def test_no_view_saves_a_model_itself():
    saving = {"save", "create", "get_or_create", "update_or_create", "bulk_create"}
    for path in [
        *Path(frontend.__file__).parent.rglob("*.py"),
        *Path(api.__file__).parent.glob("*.py"),
    ]:
        tree = ast.parse(path.read_text())
        modules = {a.name for n in ast.walk(tree) if isinstance(n, ast.ImportFrom) for a in n.names}
        for node in ast.walk(tree):
            if isinstance(node, ast.Attribute) and node.attr in saving:
                assert getattr(node.value, "id", None) in modules, f"{path.name}:{node.lineno}"
