import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from lm_core import CorpusError, SettingsError, Upload, read_corpus
from pages.server import cache, jobs
from pages.server.subprocesses import run_in_subprocess
from pages.server.waiting import Status, watcher

pytestmark = pytest.mark.timeout(60)
LARGE = jobs.LARGE_BYTES + 1


class ClickError(BaseException):
    """Stands for the visitor's next click."""


def watching(watch, *arguments):
    def ask():
        watcher.set(watch)
        return jobs.run(*arguments)

    return ThreadPoolExecutor(1).submit(ask)


def click(_status):
    raise ClickError


class Gate:
    """Work that reports its progress until it is let through."""

    def __init__(self):
        self.starts, self.open, self.ended = 0, threading.Event(), threading.Event()

    def __call__(self, progress):
        self.starts += 1
        try:
            while not self.open.wait(0.01):
                progress(0.5)
            return "result"
        finally:
            self.ended.set()


@pytest.fixture
def new_gate():
    """Makes gates, and opens them all at the end, so that a failed test leaves no job running."""
    gates = []
    try:
        yield lambda: gates.append(Gate()) or gates[-1]
    finally:
        for gate in gates:
            gate.open.set()


def test_a_job_that_nobody_waits_for_is_cancelled(new_gate):
    gate = new_gate()
    assert isinstance(watching(click, "a", "Counting", gate, 0).exception(), ClickError)
    assert gate.ended.wait(30)


def test_a_job_runs_on_through_a_click(monkeypatch, new_gate):
    monkeypatch.setattr(jobs, "ABANDONED_SECONDS", 60)
    gate = new_gate()
    watching(click, "b", "Counting", gate, 0).exception()
    assert watching(lambda _: gate.open.set(), "b", "Counting", gate, 0).result() == "result"
    assert gate.starts == 1


def test_large_jobs_wait_their_turn_and_small_ones_pass(new_gate):
    first, second, seen, started = new_gate(), new_gate(), [], threading.Event()
    running = watching(lambda _: started.set(), "c", "Counting", first, LARGE)
    started.wait()
    waiting = watching(seen.append, "d", "Reading", second, LARGE)
    assert jobs.run("e", "Counting", lambda _: "small", 0) == "small"
    while not seen:
        time.sleep(0.01)
    assert (seen[0], second.starts, cache.shared.reserved) == (Status("Reading", 0, 1), 0, LARGE)
    for gate in (first, second):
        gate.open.set()
    assert (running.result(), waiting.result(), cache.shared.reserved) == ("result", "result", 0)


def test_a_job_makes_room_and_waits_for_a_model_that_is_still_in_use(monkeypatch):
    class Model:
        nbytes = int(cache.shared.max_bytes * 0.6)

    jobs.in_memory(model := Model())
    cache.shared.put("model", model)
    monkeypatch.setattr(jobs, "PATIENCE_SECONDS", 0.1)
    with pytest.raises(SettingsError, match="models that are in use"):
        jobs.run("f", "Counting", lambda _: 1, model.nbytes)
    assert cache.shared.nbytes < model.nbytes
    assert cache.shared.peek("model") is model
    del model
    assert jobs.run("f", "Counting", lambda _: 1, Model.nbytes) == 1


def test_models_that_share_a_corpus_do_not_each_hold_its_room():
    class Sized:
        nbytes = cache.shared.max_bytes // 10

    class Unigram(Sized):
        shared_parts = (Sized(),)

    for model in (models := [Unigram() for _ in range(20)]):
        jobs.in_memory(model)
    assert jobs.run("h", "Counting", lambda _: len(models), LARGE) == 20


def test_those_who_wait_for_a_cached_value_share_its_refusal_and_see_its_job(new_gate):
    gate, calls, seen = new_gate(), [], []

    def refuse():
        calls.append(jobs.run("g", "Downloading", gate, None))
        raise CorpusError("no")

    def ask(number):
        watcher.set(lambda status: status and status.done and seen.append((number, status.label)))
        return cache.shared.get("refused", refuse)

    with ThreadPoolExecutor(4) as pool:
        asked = [pool.submit(ask, number) for number in range(4)]
        try:
            while len(set(seen)) < 4:
                time.sleep(0.01)
        finally:
            gate.open.set()
    assert [str(each.exception()) for each in asked] == ["no"] * 4
    assert (len(calls), {label for _, label in seen}) == (1, {"Downloading"})


def test_another_process_reports_refuses_and_can_be_ended():
    slow = partial(read_corpus, [Upload(f"{n}.txt", b"a b\n") for n in range(19_000)])

    def cancel_once_under_way(done):
        if done:
            raise ClickError

    with pytest.raises(ClickError):
        run_in_subprocess(slow, cancel_once_under_way)
    assert list(
        run_in_subprocess(partial(read_corpus, Upload("a.txt", b"a b")), lambda _: None)
    ) == ["a b"]
    with pytest.raises(CorpusError, match="no text"):
        run_in_subprocess(partial(read_corpus, Upload("a.txt", b" ")), lambda _: None)
    with pytest.raises(CorpusError, match="stopped unexpectedly"):
        run_in_subprocess(partial(os._exit, 1), lambda _: None)
