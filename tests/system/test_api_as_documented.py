"""The manual's examples, and the OpenAPI schema, against a running site."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from analysis.auditory import vpa
from tests.fixtures.site import Api, Site

MANUAL = Path(__file__).parents[2] / "docs/api.md"
CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_headers_conformance,response_schema_conformance,ignored_auth,unsupported_method"
)


def run_example(site, language, interpreter, token):
    (code,) = re.findall(rf"```{language}\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    done = subprocess.run(
        [*interpreter, "-c", code],
        cwd=site.folder,
        env=site.environment | {"SITE": site.url, "TOKEN": token},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def worked(tmp_path_factory, synthetic_manifest, voice_files):
    """A site after the Python example, a manager's token, and what the example printed."""
    site = Site(tmp_path_factory.mktemp("api"))
    shutil.make_archive(site.folder / "corpus", "zip", synthetic_manifest.parent)
    shutil.copy(voice_files["questioned"], site.folder / "call.wav")
    shutil.copy(voice_files["known"], site.folder / "interview.wav")
    token = site.manager_token()
    try:
        yield site.start(), token, run_example(site, "python", [sys.executable], token)
    finally:
        site.stop()


def test_the_python_example_runs_a_whole_case(worked):
    site, _, printed = worked
    assert "support for the same-speaker proposition" in printed
    assert (site.folder / "draft.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_the_curl_example_uploads(worked):
    site = worked[0]
    token = site.command("token", "intake").stdout.strip()
    recording = json.loads(run_example(site, "bash", ["bash", "-e"], token))
    assert Api(site, token).get(f"cases/{recording['case']}/recordings/")["results"] == [recording]


def test_the_reference_page_works_offline(browser, worked, open_page):
    page, elsewhere = open_page(worked[0].url), []
    page.on("request", lambda r: r.url.startswith((worked[0].url, "data:")) or elsewhere.append(r))
    page.goto("/api/v1/docs/")
    page.get_by_text("/api/v1/audit-events/").click()
    page.get_by_role("button", name="Try it out").wait_for()
    assert not elsewhere


def rated_form(api, case, recording):
    form = api.post(f"cases/{case}/assessments/", recording=recording)["id"]
    api.call("PATCH", f"assessments/{form}/", json={"rest_neutral": True})
    return form


def spare_case(api, site, *roles):
    """Another case, and its examined recordings."""
    case = api.post("cases/", reference="Spare")["id"]
    for role in roles:
        name = "call.wav" if role == "questioned" else "interview.wav"
        api.add_sample(case, site.folder / name, role)
    return case, *(row["id"] for row in api.get(f"cases/{case}/recordings/")["results"])


def fuzzing_parameters(api, site):
    """Real rows for all operations, and rows of their own for those that would spoil the rest."""
    questioned, known = (row["id"] for row in api.get("cases/1/recordings/")["results"])
    heard, *pair = spare_case(api, site, "questioned", "known")
    for recording in pair:
        api.post(f"assessments/{rated_form(api, heard, recording)}/lock/")
    unheard, unrated, revised = spare_case(api, site, "questioned", "known")
    api.post(f"assessments/{(locked := rated_form(api, unheard, revised))}/lock/")
    changed = api.post("cases/", reference="Changed")["id"]
    withdrawn = api.upload(changed, b"Not audio", "questioned")["id"]
    ones = "case corpus population comparison job reportversion bundle"
    usual = {f"path.{name}_id": 1 for name in ones.split()}
    usual |= {"path.recording_id": questioned, "path.assessment_id": rated_form(api, 1, questioned)}
    return usual, {
        "PATCH cases/{case_id}/": {"path.case_id": changed},
        "POST recordings/{recording_id}/withdrawal/": {"path.recording_id": withdrawn},
        "POST assessments/{assessment_id}/lock/": {"path.assessment_id": rated_form(api, 1, known)},
        "POST assessments/{assessment_id}/revisions/": {"path.assessment_id": locked},
        "POST cases/{case_id}/assessments/": {
            "path.case_id": unheard,
            "body.recording": unrated,
            "body.protocol": vpa.DEFAULT,
        },
        "POST cases/{case_id}/judgements/": {
            "path.case_id": heard,
            "body.questioned": pair[0],
            "body.direction": "same",
            "body.similarity": "Alike",
            "body.typicality": "Unusual",
        },
    }


def as_toml(usual, special):
    def table(parameters):
        return ", ".join(f'"{name}" = {json.dumps(value)}' for name, value in parameters.items())

    lines = [f"parameters = {{{table(usual)}}}"]
    for operation, parameters in special.items():
        name = operation.replace(" ", " /api/v1/")
        lines += ["[[operations]]", f'include-name = "{name}"']
        lines += [f"parameters = {{{table(usual | parameters)}}}"]
    return "\n".join(lines)


def succeeded(har):
    """The operations that answered some request with a success, their row numbers left out."""
    return {
        f"{call['request']['method']} {re.sub(r'[0-9]+/', 'N/', path)}"
        for call in json.loads(har.read_text())["log"]["entries"]
        for path in [urlsplit(call["request"]["url"]).path.removeprefix("/api/v1/")]
        if call["response"]["status"] in range(200, 300)
    }


def test_generated_requests_find_no_fault_and_no_departure_from_the_schema(worked):
    pytest.importorskip("schemathesis", reason="schemathesis is not installed")
    site, token, _ = worked
    settings = as_toml(*fuzzing_parameters(Api(site, token), site))
    (site.folder / "schemathesis.toml").write_text(settings)
    done = subprocess.run(
        [
            *(Path(sys.executable).with_name("schemathesis"), "run", f"{site.url}/api/v1/schema/"),
            *("--header", f"Authorization: Token {token}", "--checks", CHECKS, "--seed", "1"),
            *("--max-examples", "8", "--phases", "fuzzing", "--no-shrink"),
            *("--suppress-health-check", "all", "--report-har-path", "calls.har"),
        ],
        cwd=site.folder,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-12000:]
    assert succeeded(site.folder / "calls.har") >= {
        *("GET cases/N/assessments/", "POST cases/N/assessments/", "GET assessments/N/"),
        *("PATCH assessments/N/", "POST assessments/N/lock/", "POST assessments/N/revisions/"),
        *("POST cases/N/judgements/", "GET recordings/N/", "GET comparisons/N/", "GET reports/N/"),
    }
