"""A throwaway installation for the benchmarks that time the running product."""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import requests

from tests.fixtures.site import Api, Site, wait_for

PASSWORD = "a benchmark's password"


@contextmanager
def installation(**environment: str) -> Iterator[Site]:
    with tempfile.TemporaryDirectory() as folder:
        site = Site(folder, **environment)
        try:
            yield site
        finally:
            site.stop()


def started(site: Site) -> Api:
    """Start the site with a manager, wait for its workers, and give that manager's client."""
    api = Api(site, site.manager_token())
    script(
        site,
        f"user = User.objects.get(username='boss'); user.set_password({PASSWORD!r}); user.save()",
    )
    site.start()
    wait_for(lambda: requests.get(f"{site.url}/health/").json()["workers"])
    return api


def script(site: Site, code: str) -> str:
    """Run Python inside the installation, with its models at hand."""
    done = site.command("shell", "--verbosity", "0", "--command", code)
    if done.returncode:
        raise SystemExit(done.stderr)
    return done.stdout


def logged_in(site: Site, username: str = "boss") -> requests.Session:
    session = requests.Session()
    session.trust_env = False
    session.get(f"{site.url}/login/")
    submit(session, f"{site.url}/login/", username=username, password=PASSWORD)
    return session


def submit(session: requests.Session, url: str, **fields: object) -> requests.Response:
    files = {"file": fields.pop("file")} if "file" in fields else None
    token = {"X-CSRFToken": session.cookies["csrftoken"]}
    reply = session.post(url, fields, files=files, headers=token)  # type: ignore[arg-type]
    reply.raise_for_status()
    return reply


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
