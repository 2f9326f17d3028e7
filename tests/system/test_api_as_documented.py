"""The manual's examples, and the OpenAPI schema, against a running site."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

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


def test_generated_requests_find_no_fault_and_no_departure_from_the_schema(worked):
    pytest.importorskip("schemathesis", reason="schemathesis is not installed")
    site, token, _ = worked
    ids = "case recording corpus population comparison job assessment reportversion bundle"
    known_rows = "".join(f'"path.{name}_id" = 1\n' for name in ids.split())
    (site.folder / "schemathesis.toml").write_text(f"[parameters]\n{known_rows}")
    done = subprocess.run(
        [
            *(Path(sys.executable).with_name("schemathesis"), "run", f"{site.url}/api/v1/schema/"),
            *("--header", f"Authorization: Token {token}", "--checks", CHECKS, "--seed", "1"),
            *("--max-examples", "8", "--phases", "fuzzing", "--no-shrink"),
            *("--suppress-health-check", "all"),
        ],
        cwd=site.folder,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-12000:]
