"""Page and list latency in a large lab, with 20 users at once.

usage: python -m benchmarks.load [--postgresql] [--cases N] [--seconds S]
"""

import argparse
import random
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import numpy as np
import requests

from benchmarks.lab_site import installation, logged_in, script, started
from tests.fixtures.servers import postgres_server, redis_server
from tests.fixtures.site import Site

TARGET_MS = 200
USERS, MANAGERS = 20, 4
PAUSES_S = (1.0, 0.0)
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
    port: int, headers: dict[str, str], user: int, cases: int, until_s: float, pause_s: float
) -> list[tuple[str, float]]:
    """With `http.client`, which leaves more of the shared cores to the server than `requests`."""
    chance, taken = random.Random(f"{user} {pause_s}"), []
    paths = STAFF_PATHS + (MANAGER_PATHS * 2 if user < MANAGERS else [])
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        while time.monotonic() < until_s:
            time.sleep(chance.uniform(0, 2 * pause_s))
            path, case = chance.choice(paths), chance.randrange(user, cases, USERS) + 1
            start = time.perf_counter()
            connection.request("GET", path.format(case), headers=headers)
            reply = connection.getresponse()
            reply.read()
            taken.append((path, 1000 * (time.perf_counter() - start)))
            if reply.status != 200:
                raise SystemExit(f"{path} answered {reply.status}")
    return taken


def credentials(site: Site) -> list[dict[str, str]]:
    """Each user's headers: a login for the pages, and a token for the API."""
    return [
        {
            "Cookie": "; ".join(f"{c.name}={c.value}" for c in logged_in(site, f"user{n}").cookies),
            "Authorization": f"Token {token}",
        }
        for n, token in enumerate(script(site, _TOKENS).split())
    ]


def measure(site: Site, cases: int, seconds: float) -> None:
    users = credentials(site)
    # A lab that has been at work has its templates compiled and its tables in memory.
    for path in STAFF_PATHS + MANAGER_PATHS:
        requests.get(site.url + path.format(1), headers=users[0])
    for pause_s in PAUSES_S:
        began_s, by_path = time.monotonic(), defaultdict(list)
        with ThreadPoolExecutor(USERS) as pool:
            runs = [
                pool.submit(browse, site.port, headers, user, cases, began_s + seconds, pause_s)
                for user, headers in enumerate(users)
            ]
        for path, taken_ms in (row for run in runs for row in run.result()):
            by_path[path].append(taken_ms)
        by_path["all"] = [ms for taken in by_path.values() for ms in taken]
        rate = len(by_path["all"]) / (time.monotonic() - began_s)
        print(f"\nA mean pause of {pause_s:g} s between clicks (target: {TARGET_MS} ms at 95%)")
        for path, taken in sorted(by_path.items()):
            median, slow = np.percentile(taken, [50, 95])
            print(f"{path:40} {len(taken):5} requests, median {median:4.0f}, 95% {slow:4.0f} ms")
        print(f"{rate:.0f} requests a second")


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
        measure(site, options.cases, options.seconds)


if __name__ == "__main__":
    main()
