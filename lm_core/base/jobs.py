"""Slow work is a job: it waits its turn, reserves its memory, shows progress and can be cancelled.

Everyone who asks for the same work waits for one job. It runs on while they are briefly away, as
between two runs of a page, and is cancelled once nobody has waited for it for a moment.
"""

import gc
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar
from weakref import WeakSet

from lm_core.base.cache import shared
from lm_core.base.errors import CorpusError, SettingsError
from lm_core.base.threads import THREADS, Progress
from lm_core.base.waiting import Status, wait

Value = TypeVar("Value")
Work = Callable[[Progress], Value]

LARGE_BYTES = 150_000_000
ABANDONED_SECONDS = 0.7
PATIENCE_SECONDS = 30

# Large jobs take all the cores, so one runs at a time. Small ones and downloads pass them.
_LARGE = ThreadPoolExecutor(1, "large-job")
_SMALL = ThreadPoolExecutor(min(max(THREADS, 2), 4), "small-job")
_NETWORK = ThreadPoolExecutor(8, "network-job")


class Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


class _AbandonedError(Exception):
    pass


@dataclass(eq=False)
class _Job:
    label: str
    lane: ThreadPoolExecutor
    future: Future[Any] = field(default_factory=Future)
    done: float = 0.0
    waiters: int = 0
    left_at: float = 0.0

    def report(self, done: float) -> None:
        self.done = done
        if not self.waiters and time.monotonic() - self.left_at > ABANDONED_SECONDS:
            raise _AbandonedError

    def status(self) -> Status:
        with _lock:
            queue = [job for job in _jobs.values() if job.lane is self.lane]
        is_waiting = self in queue and not self.future.running()
        return Status(self.label, self.done, queue.index(self) if is_waiting else 0)


_jobs: dict[Hashable, _Job] = {}
_lock = threading.Lock()
_models: WeakSet[Sized] = WeakSet()


def run(
    key: Hashable, label: str, work: Work[Value], nbytes: int | None, keep: bool = False
) -> Value:
    """`nbytes` is the most memory that the work takes; None marks work that waits for a network.

    The work must report its progress often, since that is where it is cancelled, and must not
    wait for another job.
    """
    lane = _NETWORK if nbytes is None else _LARGE if nbytes > LARGE_BYTES else _SMALL
    while True:
        with _lock:
            if key not in _jobs:
                _jobs[key] = _Job(label, lane)
                lane.submit(_carry_out, key, _jobs[key], work, nbytes or 0, keep)
            job = _jobs[key]
            job.waiters += 1
        try:
            with suppress(_AbandonedError):  # it was given up just as we came, so start it again
                return wait(job.future, job.status)  # type: ignore[no-any-return]
        finally:
            with _lock:
                job.left_at = time.monotonic()
                job.waiters -= 1


def cached_run(key: Hashable, label: str, work: Work[Value], nbytes: Callable[[], int]) -> Value:
    """The same, with the result kept in the shared cache."""
    if (kept := shared.peek(key)) is not None:
        return kept  # type: ignore[no-any-return]
    return run(key, label, work, nbytes(), keep=True)


def in_memory(model: Sized) -> None:
    """Count this large value for as long as a page uses it, even once the cache has let go."""
    with _lock:
        _models.add(model)


def _carry_out(key: Hashable, job: _Job, work: Work[Any], nbytes: int, keep: bool) -> None:
    job.future.set_running_or_notify_cancel()
    try:
        try:
            job.report(0)
            # It may have been finished between someone's look at the cache and their asking.
            if not keep or (value := shared.peek(key)) is None:
                with shared.reserving(min(nbytes, shared.max_bytes)):
                    if job.lane is _LARGE:
                        _wait_for_room(job, nbytes)
                    value = work(job.report)
                if keep:
                    shared.put(key, value)
        finally:
            with _lock:
                del _jobs[key]
    except BaseException as error:
        # The frames of a traceback would keep the work's arrays alive.
        is_expected = isinstance(error, _AbandonedError | CorpusError | SettingsError)
        job.future.set_exception(type(error)(*error.args) if is_expected else error)
    else:
        job.future.set_result(value)


def _wait_for_room(job: _Job, nbytes: int) -> None:
    """Until the pages that still use models which the cache has dropped are drawn."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while (held := _held_by_models()) and held + nbytes > shared.max_bytes:
        if time.monotonic() > deadline:
            raise SettingsError(
                f"This needs about {nbytes / 1e6:,.0f} MB, and models that are in use hold "
                f"{held / 1e6:,.0f} of the server's {shared.max_bytes / 1e6:,.0f}. "
                "Try again in a moment, or lower the order."
            )
        job.report(0)
        time.sleep(0.2)
        gc.collect()


def _held_by_models() -> int:
    with _lock:
        return sum(model.nbytes for model in _models if model.nbytes > LARGE_BYTES)
