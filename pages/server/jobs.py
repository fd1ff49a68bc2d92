"""Slow work is a job: it waits its turn, reserves its memory, shows progress and can be cancelled.

Everyone who asks for the same work waits for one job. It runs on while they are briefly away, as
between two runs of a page, and is cancelled once nobody has waited for it for a moment.
"""

import gc
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Protocol
from weakref import WeakSet

from lm_core.base.errors import CorpusError, SettingsError
from lm_core.base.threads import THREADS, Progress
from pages.server.cache import shared
from pages.server.waiting import POLL_SECONDS, Status, wait, watcher

type Work[Value] = Callable[[Progress], Value]

LARGE_BYTES = 150_000_000
QUICK_SECONDS, ABANDONED_SECONDS = 0.01, 0.7
PATIENCE_SECONDS = 20

# Large jobs take all the cores, so one runs at a time. Small ones and downloads pass them.
_LARGE = ThreadPoolExecutor(1, "large-job")
_SMALL = ThreadPoolExecutor(min(max(THREADS, 2), 4), "small-job")
# Long jobs keep one core busy for many seconds, so they leave half of the cores to the others.
_LONG = ThreadPoolExecutor(max(THREADS // 2, 1), "long-job")
_TURNS = ThreadPoolExecutor(THREADS + 1, "turn")
_DOWNLOAD = ThreadPoolExecutor(8, "download")
# A transformer's answers take all the cores too, and must not hold up counting.
_TRANSFORMER = ThreadPoolExecutor(1, "transformer-job")


class Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


class _AbandonedError(Exception):
    pass


@dataclass(eq=False)
class _Job:
    label: str
    queue: ThreadPoolExecutor
    future: Future[Any] = field(default_factory=Future)
    done: float = 0.0
    draft: tuple[str, ...] = ()
    waiters: int = 0
    left_at: float = 0.0
    is_running: bool = False
    moved_at: float = field(default_factory=time.monotonic)  # when its queue last got shorter

    def report(self, done: float) -> None:
        self.done = done
        if not self.waiters and time.monotonic() - self.left_at > ABANDONED_SECONDS:
            raise _AbandonedError

    def status(self) -> Status:
        with _lock:
            queued = [job for job in _jobs.values() if job.queue is self.queue]
        if self.is_running or self not in queued:
            return Status(self.label, self.done, draft=self.draft)
        ahead = sum(job.is_running for job in queued[queued.index(self) :]) + queued.index(self)
        return Status(self.label if ahead else f"{self.label}: waiting for memory", 0, ahead)


_jobs: dict[Hashable, _Job] = {}
_lock = threading.Lock()
_models: WeakSet[Sized] = WeakSet()
_running: ContextVar[_Job | None] = ContextVar("running", default=None)


def run[Value](
    key: Hashable,
    label: str,
    work: Work[Value],
    nbytes: int | None,
    keep: bool = False,
    is_long: bool = False,
) -> Value:
    """Run the work as a job, or join the one with this key, and return its result.

    `nbytes` is the most memory that the work takes; None marks a download.
    The work must report its progress often, since that is where it is cancelled, and must not
    wait for another job.
    """
    queue = _DOWNLOAD if nbytes is None else _LARGE if nbytes > LARGE_BYTES else _SMALL
    return _run_in(_LONG if is_long else queue, key, label, work, nbytes or 0, keep)


def run_transformer[Value](key: Hashable, label: str, work: Work[Value], nbytes: int) -> Value:
    """Run the work in the transformers' queue or, if a job there asks, as part of that job."""
    if (job := _running.get()) and job.queue is _TRANSFORMER:
        return work(lambda _: job.report(job.done))
    return _run_in(_TRANSFORMER, key, label, work, nbytes, keep=False)


def report_draft(texts: list[str]) -> None:
    """Pass the texts that the current job has written so far to those who wait for it."""
    if job := _running.get():
        job.draft = tuple(texts)


def _run_in[Value](
    queue: ThreadPoolExecutor, key: Hashable, label: str, work: Work[Value], nbytes: int, keep: bool
) -> Value:
    while True:
        with _lock:
            if key not in _jobs:
                _jobs[key] = _Job(label, queue)
                queue.submit(_carry_out, key, _jobs[key], work, nbytes, keep)
            job = _jobs[key]
            job.waiters += 1
        try:
            with suppress(_AbandonedError):  # it was given up just as we came, so start it again
                return wait(job.future, job.status)  # type: ignore[no-any-return]
        finally:
            with _lock:
                job.left_at = time.monotonic()
                job.waiters -= 1


def cached_run[Value](
    key: Hashable, label: str, work: Work[Value], nbytes: Callable[[], int], is_long: bool = False
) -> Value:
    """Return the result from the shared cache, or else run the work as a job and cache it."""
    if (kept := shared.peek(key)) is not None:
        return kept  # type: ignore[no-any-return]
    return run(key, label, work, nbytes(), keep=True, is_long=is_long)


@contextmanager
def taking_turns(label: str) -> Iterator[Progress]:
    """Yield a progress callback for a long loop on the caller's thread, which may wait for jobs.

    Forty at once would push each other's look-ups out of the cache, so one that turns out to be
    slow waits for a turn.
    """
    show, started, polled = watcher.get(), time.monotonic(), 0.0
    granted: Future[None] = Future()
    finished, is_queued = threading.Event(), False

    def hold_turn() -> None:
        granted.set_result(None)
        finished.wait()

    def report(done: float) -> None:
        nonlocal polled, is_queued
        if not is_queued and time.monotonic() - started > QUICK_SECONDS:
            is_queued = True
            _TURNS.submit(hold_turn)
            wait(granted, lambda: Status(label, done))
        if time.monotonic() - polled > POLL_SECONDS:
            polled = time.monotonic()
            show(Status(label, done))

    try:
        yield report
    finally:
        finished.set()
    show(None)


def in_memory(model: Sized) -> None:
    """Count this large value for as long as a page uses it, even once the cache has let go."""
    with _lock:
        _models.add(model)


def _carry_out(key: Hashable, job: _Job, work: Work[Any], nbytes: int, keep: bool) -> None:
    try:
        job.report(0)
        # It may have been finished between someone's look at the cache and their asking.
        if not keep or (value := shared.peek(key)) is None:
            with shared.reserving(min(nbytes, shared.max_bytes)):
                if job.queue is _LARGE and not _has_room(job, nbytes):
                    # To the back, since the pages that hold the room may wait for jobs behind it.
                    job.queue.submit(_carry_out, key, job, work, nbytes, keep)
                    return
                job.is_running = True
                with _running.set(job):
                    value = work(job.report)
            if keep:
                shared.put(key, value)
        outcome = partial(job.future.set_result, value)
    except BaseException as error:
        # The frames of a traceback would keep the work's arrays alive.
        is_expected = isinstance(error, _AbandonedError | CorpusError | SettingsError)
        outcome = partial(
            job.future.set_exception, type(error)(*error.args) if is_expected else error
        )
    with _lock:
        del _jobs[key]
        for other in _jobs.values():
            if other.queue is job.queue:
                other.moved_at = time.monotonic()
    outcome()


def _has_room(job: _Job, nbytes: int) -> bool:
    """Say whether the job fits beside the large models in use, even those the cache evicted."""
    if _held_by_models() + nbytes > shared.max_bytes:
        time.sleep(0.1)
        gc.collect()
    if not (held := _held_by_models()) or held + nbytes <= shared.max_bytes:
        return True
    if time.monotonic() - job.moved_at > PATIENCE_SECONDS:
        raise SettingsError(
            f"This needs about {nbytes / 1e6:,.0f} MB, and models that are in use hold "
            f"{held / 1e6:,.0f} of the server's {shared.max_bytes / 1e6:,.0f}. "
            "Try again in a moment, or lower the order."
        )
    return False


def _held_by_models() -> int:
    """Return the large models' bytes, less their shared corpus, which a job's estimate includes."""
    with _lock:
        models = list(_models)
    sizes = (m.nbytes - sum(part.nbytes for part in getattr(m, "shared_parts", ())) for m in models)
    return sum(size for size in sizes if size > LARGE_BYTES)
