"""Keeping the site's processes alive, and stopping them all together."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Self

SUPERVISED = "FVCLAB_SUPERVISED"


class Supervisor:
    """Runs fvclab commands as children. On exit they are killed, which the job ledger survives."""

    def __init__(self) -> None:
        self.stopping = threading.Event()
        self._children: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}
        self._errands: list[subprocess.Popen[bytes]] = []

    def __enter__(self) -> Self:
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(number, lambda *_: self.stopping.set())
        return self

    def __exit__(self, *_: object) -> None:
        for child in [*self._children.values(), *self._errands]:
            _kill(child)

    def spawn(self, command: Sequence[str]) -> None:
        """Run a command, and again whenever it stops."""
        self._children[tuple(command)] = _launch(command)

    def run_once(self, command: Sequence[str]) -> None:
        self._errands.append(_launch(command))

    def restart_dead(self) -> None:
        for command, child in list(self._children.items()):
            if child.poll() is not None:
                print(f"Restarting “{' '.join(command)}”, which stopped.", file=sys.stderr)
                _kill(child)
                self.spawn(command)

    def watch(self) -> None:
        while not self.stopping.wait(1):
            self.restart_dead()


def _launch(command: Sequence[str]) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-m", "fvclab", *command],
        stdin=subprocess.PIPE,
        env={**os.environ, SUPERVISED: "1", "PYTHONPATH": os.pathsep.join(sys.path)},
        start_new_session=True,
    )


def _kill(child: "subprocess.Popen[bytes]") -> None:
    # The whole group, since a worker has processes of its own.
    with suppress(ProcessLookupError):
        os.killpg(child.pid, signal.SIGKILL)
    child.communicate()


def end_with_supervisor() -> None:
    """In a child: stop when the supervisor's pipe closes, so that killing it leaves no orphans."""

    def wait() -> None:
        os.read(0, 1)
        os.killpg(0, signal.SIGKILL)

    if os.environ.pop(SUPERVISED, None):
        threading.Thread(target=wait, daemon=True).start()
