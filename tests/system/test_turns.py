import threading
from types import SimpleNamespace

from fvclab import turns


def add(dispatcher, work):
    dispatcher.add_task(SimpleNamespace(service=work))


def test_quick_requests_run_in_order_on_one_thread_even_after_a_fault(monkeypatch):
    monkeypatch.setattr(turns, "TURN_S", 600)
    dispatcher, served, done = turns.Turns(4), [], threading.Event()
    add(dispatcher, lambda: 1 / 0)
    for number in range(20):
        add(dispatcher, lambda number=number: served.append((number, threading.get_ident())))
    add(dispatcher, done.set)
    assert done.wait(60)
    assert served == [(number, served[0][1]) for number in range(20)]


def test_a_slow_request_does_not_hold_up_those_behind_it():
    dispatcher, answered = turns.Turns(2), threading.Event()
    add(dispatcher, lambda: answered.wait(120))
    add(dispatcher, answered.set)
    assert answered.wait(60)
