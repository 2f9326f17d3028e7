import signal
import stat

import psutil
import pytest
import requests

from tests.fixtures.site import wait_for


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_start_serves_with_workers_and_leaves_nothing_running(make_site, ending):
    site = make_site().start()
    assert "no manager yet" in requests.get(site.url).text
    assert "Create the first manager" in requests.get(site.set_up_link()).text
    wait_for(lambda: requests.get(f"{site.url}/health/").json()["workers"])
    assert 'fvclab_workers{queue="long"} 1' in requests.get(f"{site.url}/metrics/").text
    data = site.folder / "data"
    assert not any(
        p.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO) for p in [data, *data.rglob("*")]
    )
    children = site.children()
    assert len(children) == 5
    site.process.send_signal(ending)
    wait_for(lambda: not any(map(alive, children)), patience_s=30)


def test_behind_tls_the_deployment_checks_are_clean(make_site):
    checked = make_site(FVCLAB_SITE_URL="https://lab.example").command(
        "check", "--deploy", "--fail-level", "WARNING"
    )
    assert checked.returncode == 0, checked.stderr
