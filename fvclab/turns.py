"""The order in which one web process answers its requests."""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from queue import PriorityQueue, SimpleQueue
from typing import Protocol

TURN_S = 0.1


class Task(Protocol):
    def service(self) -> None: ...


class Turns:
    """Waitress's dispatcher: one request at a time, in order of arrival, unless one is slow.

    Threads that run together only fight over the interpreter, and hold database locks while they
    wait for it. An upload or a plot that outlasts its turn goes on beside the requests behind it.
    """

    def __init__(self, threads: int) -> None:
        self._waiting = SimpleQueue[Task]()
        self._threads = [ThreadPoolExecutor(1) for _ in range(threads)]
        # The lowest number first: its database connection is open and has its plans made.
        self._idle = PriorityQueue[int]()
        for number in range(threads):
            self._idle.put(number)
        threading.Thread(target=self._hand_out, daemon=True).start()

    def add_task(self, task: Task) -> None:
        self._waiting.put(task)

    def _hand_out(self) -> None:
        while True:
            task, number, running = self._waiting.get(), self._idle.get(), threading.Lock()
            running.acquire()
            self._threads[number].submit(self._serve, task, number, running)
            running.acquire(timeout=TURN_S)

    def _serve(self, task: Task, number: int, running: threading.Lock) -> None:
        try:
            task.service()
        except Exception:
            logging.getLogger(__name__).exception("A request could not be answered")
        finally:
            self._idle.put(number)
            running.release()
