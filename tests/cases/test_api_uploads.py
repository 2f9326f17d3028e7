import hashlib
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from cases import accounts, casework, tokens
from cases.models.recording import Recording
from cases.models.token import ApiToken
from cases.models.user import User


def client_with(token):
    return Client(headers={"Authorization": f"Token {token}"})


@pytest.fixture
def token(db, capsys):
    call_command("token", "intake")
    (line,) = capsys.readouterr().out.splitlines()
    return line


@pytest.fixture
def api(token):
    return client_with(token)


@pytest.fixture
def recordings_url(api):
    opened = api.post("/api/v1/cases/", {"reference": "R-1"}, "application/json")
    return f"/api/v1/cases/{opened.json()['id']}/recordings/"


def send(api, url, content=b"some sound", **fields):
    return api.post(url, {"file": SimpleUploadedFile("a.wav", content), "role": "known", **fields})


def test_an_upload_is_acknowledged_once_and_listed(api, recordings_url):
    sha256 = hashlib.sha256(b"some sound").hexdigest()
    first, again = send(api, recordings_url, sha256=sha256.upper()), send(api, recordings_url)
    assert (first.status_code, again.status_code) == (201, 200)
    assert first.json()["sha256"] == sha256
    assert api.get(recordings_url).json()["results"] == [first.json()] == [again.json()]


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"sha256": "0" * 64}, "refused"),
        ({"role": "suspect"}, "invalid"),
        ({"content": b""}, "invalid"),
    ],
)
def test_a_bad_upload_stores_nothing(api, recordings_url, fields, code):
    reply = send(api, recordings_url, **fields)
    assert (reply.status_code, reply.json()["error"]["code"]) == (400, code)
    assert not Recording.objects.exists()


def test_a_body_cut_short_stores_nothing(api, recordings_url):
    body = (
        '--x\r\nContent-Disposition: form-data; name="role"\r\n\r\nknown\r\n--x\r\n'
        'Content-Disposition: form-data; name="file"; filename="a.wav"\r\n\r\nhalf of the sou'
    )
    assert api.post(recordings_url, body, "multipart/form-data; boundary=x").status_code == 400
    assert not Recording.objects.exists()


def test_a_client_sees_only_the_cases_it_made_or_was_given(api, recordings_url, case):
    def seen():
        return [row["reference"] for row in api.get("/api/v1/cases/").json()["results"]]

    assert seen() == ["R-1"]
    assert send(api, f"/api/v1/cases/{case.pk}/recordings/").status_code == 404
    casework.assign(None, case, User.objects.get(username="intake"), "client")
    assert sorted(seen()) == ["FVC-1", "R-1"]


@pytest.mark.parametrize("header", ["", "Token", "Token 0123", "Token é", "Bearer x", "Token a b"])
def test_a_missing_or_bad_token_gets_401(db, header):
    reply = Client().get("/api/v1/cases/", headers={"Authorization": header})
    assert reply.status_code == 401
    assert reply.json()["error"].keys() == {"code", "message", "fields"}


def test_a_token_is_stored_only_as_a_hash(token):
    assert token not in str(list(ApiToken.objects.values()))


@pytest.mark.parametrize("ending", ["expiry", "revocation", "deactivation"])
def test_a_token_ends(api, ending):
    assert api.get("/api/v1/cases/").status_code == 200
    if ending == "expiry":
        ApiToken.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    elif ending == "revocation":
        call_command("token", "intake", "--revoke")
    else:
        for active in (False, True):
            accounts.change_user(None, User.objects.get(username="intake"), is_active=active)
    assert api.get("/api/v1/cases/").status_code == 401


@pytest.mark.parametrize(
    ("scope", "statuses"), [("upload", (403, 201)), ("read", (200, 403)), ("full", (200, 201))]
)
def test_a_scope_narrows_what_the_account_may_do(analyst, case, scope, statuses):
    api = client_with(tokens.issue(analyst, analyst, label="Test", scope=scope))
    reading = api.get(f"/api/v1/cases/{case.pk}/propositions/")
    writing = api.post("/api/v1/cases/", {"reference": "New"})
    assert (reading.status_code, writing.status_code) == statuses


def test_a_manager_makes_and_revokes_a_clients_token_in_the_browser(client, manager):
    client.force_login(manager)
    form = {"label": "Scanner", "client": "intake", "scope": "upload", "days": 30}
    page = client.post("/account/tokens/", form).context
    api = client_with(page["secret"])
    assert api.get("/api/v1/cases/").status_code == 200
    client.post(f"/account/tokens/{page['page'][0].pk}/revoke/")
    assert api.get("/api/v1/cases/").status_code == 401
