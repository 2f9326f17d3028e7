"""The web server: waitress in several forked processes, since one can use only one core."""

import gc
import multiprocessing
import os
import select
import signal
import socket
import sys
import threading
import time
from collections.abc import MutableSequence
from multiprocessing.process import BaseProcess
from typing import Any

from waitress import wasyncore
from waitress.adjustments import Adjustments
from waitress.server import TcpWSGIServer

from fvclab.turns import Turns

_STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
_HEAD_START_S = 0.05
# More than a page makes, so that most are gone before the collector looks at them.
_OBJECTS_A_COLLECTION = 10_000
_FORK = multiprocessing.get_context("fork")


def serve(application: Any, adjustments: Adjustments, processes: int) -> None:
    """Until a signal to stop. A process that dies is replaced, and none outlives this one."""
    listeners = [
        socket.create_server(address, family=family, backlog=adjustments.backlog)
        for family, _, _, address in adjustments.listen
    ]
    connections = _FORK.RawArray("i", processes)
    stopping = threading.Event()
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda *_: stopping.set())
    # The collector then neither walks the loaded code nor copies its pages into each process.
    gc.freeze()
    gc.set_threshold(_OBJECTS_A_COLLECTION)

    def fork(place: int) -> BaseProcess:
        arguments = (application, adjustments, listeners, connections, place)
        child = _FORK.Process(target=_answer, args=arguments)
        child.start()
        return child

    children = [fork(place) for place in range(processes)]
    try:
        while not stopping.wait(0.5):
            for place, child in enumerate(children):
                if not child.is_alive():
                    print("Restarting a web process, which stopped.", file=sys.stderr)
                    children[place] = fork(place)
    finally:
        for child in children:
            child.kill()
            child.join()


def _answer(
    application: Any,
    adjustments: Adjustments,
    listeners: list[socket.socket],
    connections: MutableSequence[int],
    place: int,
) -> None:
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    turns, sockets = Turns(adjustments.threads), dict[int, Any]()

    class Server(TcpWSGIServer):
        def readable(self) -> bool:
            connections[place] = len(sockets)
            return super().readable()

        def handle_accept(self) -> None:
            # A connection stays with its process, so the one with the fewest should win it.
            until_s = time.monotonic() + _HEAD_START_S
            while connections[place] > min(connections) and time.monotonic() < until_s:
                time.sleep(0.001)
                if not select.select([self.socket], [], [], 0)[0]:
                    return
            super().handle_accept()

    for listener in listeners:
        address = (listener.family, listener.type, listener.proto, listener.getsockname())
        shared = {"dispatcher": turns, "adj": adjustments, "bind_socket": False}
        Server(application, sockets, _sock=listener, sockinfo=address, **shared)
    wasyncore.loop(adjustments.asyncore_loop_timeout, map=sockets)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
