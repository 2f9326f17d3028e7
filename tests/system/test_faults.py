"""Processes are killed at random during uploads and comparisons, and nothing is lost."""

import hashlib
import itertools
import json
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import requests

from tests.fixtures.servers import kill_tree
from tests.fixtures.site import Api, wait_for


def keep_sending(api, case, population, speech, stop):
    """What the server acknowledged: recordings by hash, and runs by number."""
    uploads, runs = {}, []
    scrap = api.post("cases/", reference="Uploads")["id"]
    for turn in itertools.count():
        if stop.wait(0.3):
            return scrap, uploads, runs
        content = speech[:-4] + turn.to_bytes(4)
        try:
            uploads[hashlib.sha256(content).hexdigest()] = api.upload(scrap, content, "known")["id"]
            if not runs or api.get(f"comparisons/{runs[-1]}/")["state"] == "done":
                runs.append(api.post(f"cases/{case}/comparisons/", population=population)["id"])
        except requests.RequestException:
            continue


def healthy(site):
    try:
        return requests.get(f"{site.url}/health/").ok
    except requests.RequestException:
        return False


def survives_kills(site, servers, kills, manifest, voices):
    corpus = json.loads(site.command("import_corpus", manifest, "--json").stdout)["id"]
    api = Api(site, site.manager_token())
    site.start()
    case, population = api.prepare_case(corpus, voices["questioned"], voices["known"])
    chance, stop = random.Random(0), threading.Event()
    targets = ["web", "--queue long", "--queue short", "sweeper", *servers]
    with ThreadPoolExecutor() as pool:
        speech = voices["other"].read_bytes()
        sender = pool.submit(keep_sending, api, case, population, speech, stop)
        try:
            for target in chance.sample(targets * kills, kills):
                time.sleep(chance.uniform(0.3, 1.5))
                if isinstance(target, str):
                    kill_tree(wait_for(lambda part=target: site.children(part))[0])
                else:
                    target.kill()
                    target.start()
                wait_for(lambda: healthy(site))
        finally:
            stop.set()
    scrap, uploads, runs = sender.result()
    wait_for(lambda: unfinished(site) == "} 0\n" * 3, patience_s=600)

    assert len(uploads) >= kills // 2 and runs
    for sha256, recording in uploads.items():
        stored = api.call("GET", f"recordings/{recording}/original/").content
        assert hashlib.sha256(stored).hexdigest() == sha256
    assert all(r["triage"] for r in api.get(f"cases/{scrap}/recordings/?page_size=500")["results"])
    assert not api.get("jobs/?state=failed")["results"]

    site.stop()
    for cached in (site.folder / "data/features").rglob("*.npz"):
        cached.unlink()
    site.start()
    calm = api.post(f"cases/{case}/comparisons/", population=population)
    api.finish(calm["job"])
    every = api.get(f"cases/{case}/comparisons/?page_size=500")["results"]
    assert set(runs) < {run["id"] for run in every}
    (log10_lr,) = {run["findings"][0]["log10_lr"] for run in every}
    assert log10_lr is not None
    events = api.get("audit-events/?action=comparison.result&page_size=500")["results"]
    assert Counter(e["facts"]["comparison"] for e in events) == {run["id"]: 1 for run in every}
    assert site.command("verify").returncode == 0


def unfinished(site):
    lines = requests.get(f"{site.url}/metrics/").text.splitlines(keepends=True)
    return "".join(line[line.index("}") :] for line in lines if line.startswith("fvclab_jobs_un"))


def test_on_the_embedded_defaults(make_site, synthetic_manifest, voice_files):
    survives_kills(make_site(FVCLAB_JOB_LEASE_S="3"), [], 10, synthetic_manifest, voice_files)


def test_on_postgresql_and_redis(postgres, redis, make_site, synthetic_manifest, voice_files):
    site = make_site(FVCLAB_JOB_LEASE_S="3", DATABASE_URL=postgres.url, CELERY_BROKER_URL=redis.url)
    survives_kills(site, [postgres, redis], 50, synthetic_manifest, voice_files)
