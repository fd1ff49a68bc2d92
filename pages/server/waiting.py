"""While one thread waits for another, a watcher can show the progress or cancel the wait."""

import threading
from collections.abc import Callable
from concurrent import futures
from contextlib import AbstractContextManager
from contextvars import ContextVar
from typing import NamedTuple

POLL_SECONDS = 0.1


class Status(NamedTuple):
    label: str = "Working"
    done: float = 0.0
    ahead: int = 0  # how many jobs must finish before this one starts
    draft: tuple[str, ...] = ()  # the texts so far, of work that writes


# The watcher gets the status while this thread waits, then None. It cancels the wait by raising.
watcher: ContextVar[Callable[[Status | None], object]] = ContextVar(
    "watcher", default=lambda _: None
)
_statuses: dict[int, Callable[[], Status]] = {}


def wait[Value](future: futures.Future[Value], status: Callable[[], Status]) -> Value:
    thread, has_waited = threading.get_ident(), False
    _statuses[thread] = status
    try:
        while not futures.wait([future], POLL_SECONDS).done:
            has_waited = True
            watcher.get()(status())
    finally:
        del _statuses[thread]
    if has_waited:
        watcher.get()(None)
    return future.result()


def watching(watch: Callable[[Status | None], None]) -> AbstractContextManager[object]:
    """Make `watch` the watcher for the length of the `with` block."""
    return watcher.set(watch)


def showing_drafts(show: Callable[[list[str]], object]) -> AbstractContextManager[object]:
    """Pass the texts so far to `show` while this thread waits for a job that generates text."""
    outer = watcher.get()

    def watch(status: Status | None) -> None:
        outer(status)
        if status and status.draft:
            show(list(status.draft))

    return watching(watch)


def status_of(thread: int) -> Status:
    """Return the status of the job that the given thread waits for."""
    return _statuses.get(thread, Status)()
