"""Page and list latency in a large lab, with 20 users at once.

usage: python -m benchmarks.load [--postgresql] [--cases N] [--seconds S]
"""

import argparse
import random
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np
import requests

from benchmarks.lab_site import installation, logged_in, script, started
from tests.fixtures.servers import postgres_server, redis_server
from tests.fixtures.site import Site

TARGET_MS = 200
USERS, MANAGERS = 20, 4
STAFF_PATHS = [
    *("/", "/?page=10", "/?q=FVC-77", "/cases/{}/", "/cases/{}/recordings/"),
    *("/cases/{}/populations/", "/cases/{}/comparisons/", "/cases/{}/listening/", "/corpora/"),
    *("/api/v1/cases/", "/api/v1/cases/{}/recordings/", "/api/v1/jobs/"),
]
MANAGER_PATHS = [
    *("/dashboard/", "/audit/", "/audit/?actor=9&action=form.edit", "/cases/{}/audit/"),
    *("/audit/?until=2001-01-01", "/api/v1/audit-events/", "/api/v1/audit-events/?case={}"),
]
_TOKENS = """
from cases import tokens
for n in range(20):
    print(tokens.issue(None, User.objects.get(username=f"user{n}"), label="Load", scope="read"))
"""


def browse(
    site: Site, session: requests.Session, user: int, cases: int, until_s: float, pause_s: float
) -> list[tuple[str, float]]:
    chance, taken = random.Random(user), []
    paths = STAFF_PATHS + (MANAGER_PATHS * 2 if user < MANAGERS else [])
    while time.monotonic() < until_s:
        time.sleep(chance.uniform(0, 2 * pause_s))
        path, case = chance.choice(paths), chance.randrange(user, cases, USERS) + 1
        start = time.perf_counter()
        reply = session.get(site.url + path.format(case), allow_redirects=False)
        taken.append((path, 1000 * (time.perf_counter() - start)))
        if reply.status_code != 200:
            raise SystemExit(f"{path} answered {reply.status_code}")
    return taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgresql", action="store_true")
    parser.add_argument("--cases", type=int, default=10_000)
    parser.add_argument("--seconds", type=float, default=40)
    options = parser.parse_args()
    with ExitStack() as stack:
        servers = {}
        if options.postgresql:
            servers["DATABASE_URL"] = stack.enter_context(postgres_server()).url
            servers["CELERY_BROKER_URL"] = stack.enter_context(redis_server()).url
        site = stack.enter_context(installation(**servers))
        started(site)
        script(site, f"from benchmarks.large_lab import fill; fill({options.cases})")
        if options.postgresql:
            script(site, "from django.db import connection; connection.cursor().execute('ANALYZE')")
        sessions = [logged_in(site, f"user{n}") for n in range(USERS)]
        for session, token in zip(sessions, script(site, _TOKENS).split(), strict=True):
            session.headers["Authorization"] = f"Token {token}"
        # A lab that has been at work has its templates compiled and its tables in memory.
        for path in STAFF_PATHS + MANAGER_PATHS:
            sessions[0].get(site.url + path.format(1))
        for pause_s in (3.0, 1.0, 0.0):
            until_s, by_path = time.monotonic() + options.seconds, defaultdict(list)
            with ThreadPoolExecutor(USERS) as pool:
                runs = [
                    pool.submit(browse, site, session, user, options.cases, until_s, pause_s)
                    for user, session in enumerate(sessions)
                ]
            for path, taken_ms in (row for run in runs for row in run.result()):
                by_path[path].append(taken_ms)
            by_path["all"] = [ms for taken in by_path.values() for ms in taken]
            print(f"\nA mean pause of {pause_s:g} s between clicks (target: {TARGET_MS} ms at 95%)")
            for path, taken in sorted(by_path.items()):
                median, slow = np.percentile(taken, [50, 95])
                print(
                    f"{path:40} {len(taken):5} requests, median {median:4.0f}, 95% {slow:4.0f} ms"
                )


if __name__ == "__main__":
    main()
