import signal
import socket
import subprocess
import sys

import psutil
import pytest
import requests

from tests.fixtures.site import wait_for
from tests.system.test_start import alive


def command(site):
    return [sys.executable, "-m", "fvclab", "web", "--listen", f"127.0.0.1:{site.port}"]


def living_children(process):
    return set(filter(alive, psutil.Process(process.pid).children()))


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_dead_processes_are_replaced_and_none_outlives_the_server(make_site, ending):
    site = make_site(FVCLAB_WEB_PROCESSES="3")
    site.process = subprocess.Popen(command(site), env=site.environment)
    wait_for(lambda: len(living_children(site.process)) == 3)
    assert not [f for f in psutil.Process(site.process.pid).open_files() if "sqlite" in f.path]
    killed = living_children(site.process)
    for child in killed:
        child.kill()
    wait_for(lambda: len(living_children(site.process) - killed) == 3)
    assert "no manager yet" in requests.get(site.url).text
    children = living_children(site.process)
    site.process.send_signal(ending)
    wait_for(lambda: not any(map(alive, children)), patience_s=30)


def test_a_port_in_use_is_refused_in_one_line(make_site):
    site = make_site()
    with socket.create_server(("127.0.0.1", site.port)):
        refused = site.command(*command(site)[3:])
    assert refused.returncode == 1
    assert "already in use" in refused.stderr
    assert len(refused.stderr.splitlines()) == 1
