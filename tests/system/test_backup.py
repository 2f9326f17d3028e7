import json
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.fixtures.site import Api, Site


@pytest.fixture(scope="module")
def backed_up(tmp_path_factory, synthetic_manifest, voice_files):
    """A backup taken during uploads, with a token and what the API said before it."""
    site = Site(tmp_path_factory.mktemp("old"))
    corpus = json.loads(site.command("import_corpus", synthetic_manifest, "--json").stdout)["id"]
    token, stop = site.manager_token(), threading.Event()
    api = Api(site, token)
    try:
        site.start()
        case, population = api.prepare_case(corpus, voice_files["questioned"], voice_files["known"])
        paths = [f"cases/{case}/{part}" for part in ("", "recordings/", "populations/")]
        paths += [f"populations/{population}/entries/", "audit-events/?action=sample.mark"]
        answers = {path: api.get(path) for path in paths}
        busy = api.post("cases/", reference="Busy")["id"]

        def keep_uploading(count=0):
            while not stop.wait(0.05):
                api.upload(busy, f"file {(count := count + 1)}".encode(), "known")

        with ThreadPoolExecutor() as pool:
            uploading = pool.submit(keep_uploading)
            done = site.command("backup", site.folder / "lab.zip")
            stop.set()
        uploading.result()
    finally:
        site.stop()
    assert done.returncode == 0, done.stderr
    return site, token, answers


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_a_restored_lab_is_the_same_lab(backed_up, make_site, database, request):
    old, token, answers = backed_up
    url = request.getfixturevalue("postgres").url if database == "postgres" else ""
    site = make_site(DATABASE_URL=url)
    restored = site.command("restore", old.folder / "lab.zip")
    assert restored.returncode == 0, restored.stderr
    api = Api(site.start(), token)
    assert {path: api.get(path) for path in answers} == answers
    assert api.post("cases/", reference="Next")["id"] == 3
    assert site.command("backup", site.folder / "again.zip").returncode == 0
    assert make_site().command("restore", site.folder / "again.zip").returncode == 0


def test_a_restore_never_overwrites_a_lab(backed_up):
    old, _, _ = backed_up
    refused = old.command("restore", old.folder / "lab.zip")
    assert refused.returncode == 1
    assert "in use" in refused.stderr


def test_a_damaged_backup_restores_nothing(backed_up, make_site):
    site = make_site()
    with (
        zipfile.ZipFile(backed_up[0].folder / "lab.zip") as good,
        zipfile.ZipFile(site.folder / "bad.zip", "w") as bad,
    ):
        for name in good.namelist():
            bad.writestr(name, good.read(name).replace(b"FVC-1", b"FVC-2"))
    refused = site.command("restore", site.folder / "bad.zip")
    assert refused.returncode == 1
    assert "damaged at tables/" in refused.stderr
    assert not (site.folder / "data/files").exists()


def test_the_first_releases_backup_opens_whole(make_site):
    site = make_site()
    restored = site.command("restore", Path(__file__).parent / "releases/0.1.0-backup.zip")
    assert restored.returncode == 0, restored.stderr
    assert "No damage found." in restored.stdout
    code = "r = Recording.objects.get(); print(r.case.reference, r.filename, r.size_bytes)"
    assert site.command("shell", "-v0", "-c", code).stdout.split() == ["FVC-1", "tone.wav", "1644"]
