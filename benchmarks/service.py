"""Starting, taking in large files, and how throughput grows with workers.

usage: python -m benchmarks.service SPEECH_FOLDER
"""

import hashlib
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
import requests
import soundfile

from benchmarks.lab_site import installation, script, seconds, started
from tests.fixtures.servers import postgres_server, redis_server
from tests.fixtures.site import Api, Site, wait_for


def write_speech(target: Path, speech: Path, duration_s: float, first: int = 0) -> Path:
    """The folder's recordings end to end, from the `first`, at 16 kHz."""
    files, left = sorted(speech.rglob("*.opus")), int(duration_s * 16000)
    with soundfile.SoundFile(target, "w", 16000, 1) as out:
        while left > 0:
            part = soundfile.read(files[first % len(files)], frames=left)[0]
            out.write(part)
            left, first = left - len(part), first + 1
    return target


@contextmanager
def peak_mb(process: psutil.Process) -> Iterator[list[float]]:
    """Of the process and its children together, with the pages that they share counted once."""
    readings, stop, family = [0.0], threading.Event(), [*process.children(), process]

    def watch() -> None:
        while not stop.wait(0.1):
            memory = [each.memory_full_info() for each in family]
            # The children's shared pages are their parent's.
            total = memory[-1].rss + sum(each.uss for each in memory[:-1])
            readings[0] = max(readings[0], total / 1e6)

    (watcher := threading.Thread(target=watch, daemon=True)).start()
    yield readings
    stop.set()
    watcher.join()


def curl_upload(site: Site, api: Api, path: Path) -> None:
    url = f"{api.base}cases/{api.post('cases/', reference=path.name)['id']}/recordings/"
    header = f"Authorization: {api.session.headers['Authorization']!s}"
    command = ["curl", "-fsS", "-H", header, "-F", "role=known", "-F", f"file=@{path}", url]
    answer = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    with path.open("rb") as file:
        assert hashlib.file_digest(file, "sha256").hexdigest() in answer


def large_files(speech: Path) -> None:
    with installation() as site:
        api = started(site)
        site.stop()
        taken = seconds(lambda: requests.get(site.start().url).raise_for_status())
        print(f"A later start serves a page in {taken:.1f} s (target 5)")
        wait_for(lambda: requests.get(f"{site.url}/health/").json()["workers"])

        long = write_speech(site.folder / "long.wav", speech, 3 * 3600)
        with peak_mb(site.children("--queue short")[0]) as memory:
            taken = seconds(lambda: curl_upload(site, api, long)) + seconds(lambda: api.finish(1))
        print(
            f"Three hours are taken in at {3 * 3600 / taken:.0f} times real time (target 100), "
            f"in {memory[0]:.0f} MB (target 500)"
        )
        with (site.folder / "large.bin").open("wb") as large:
            for block in range(2048):
                large.write(np.random.default_rng(block).bytes(1 << 20))
        with peak_mb(site.children("web")[0]) as memory:
            taken = seconds(lambda: curl_upload(site, api, site.folder / "large.bin"))
        print(f"2 GB are uploaded in {taken:.0f} s, in {memory[0]:.0f} MB (target 200)")


def jobs_a_second(speech: Path, workers: int, jobs: int = 24) -> float:
    """Triage of ten-minute recordings, timed from each worker's first finished job."""
    with (
        postgres_server() as database,
        redis_server() as broker,
        installation(
            DATABASE_URL=database.url, CELERY_BROKER_URL=broker.url, FVCLAB_CORES="1"
        ) as site,
    ):
        site.command("verify")
        for n in range(jobs):
            write_speech(site.folder / f"{n}.wav", speech, 600, first=n)
        script(
            site,
            "from cases import casework, recordings\n"
            "case = casework.open_case(None, reference='Throughput')\n"
            f"for n in range({jobs}):\n"
            f"    file = open(f'{site.folder}/{{n}}.wav', 'rb')\n"
            "    recordings.add_recording(None, case, file, filename='a.wav', role='known')",
        )
        command = [sys.executable, "-m", "fvclab", "worker"]
        running = [subprocess.Popen(command, env=site.environment) for _ in range(workers)]
        try:
            return _rate(database.url, jobs, workers)
        finally:
            for process in running:
                process.kill()


def _rate(database_url: str, jobs: int, workers: int) -> float:
    import psycopg

    query = "SELECT finished_at FROM cases_job WHERE state = 'done' ORDER BY 1"
    with psycopg.connect(database_url, autocommit=True) as connection:
        while len(ended := connection.execute(query).fetchall()) < jobs:
            time.sleep(1)
    return (jobs - workers) / (ended[-1][0] - ended[workers - 1][0]).total_seconds()


def main() -> None:
    speech = Path(sys.argv[1])
    large_files(speech)
    one, two = jobs_a_second(speech, 1), jobs_a_second(speech, 2)
    print(f"Two workers give {two / one:.2f} times the throughput of one (target 1.8)")


if __name__ == "__main__":
    main()
