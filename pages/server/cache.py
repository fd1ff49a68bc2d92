"""The cache is bounded in bytes, and computes each value once however many threads ask."""

import inspect
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import fields, is_dataclass
from functools import partial, wraps
from numbers import Number
from typing import Any, NamedTuple, cast
from weakref import WeakValueDictionary

import pandas as pd

from lm_core.base.errors import CorpusError, SettingsError
from lm_core.base.memory import memory_budget
from pages.server.waiting import status_of, wait

SPARE_SHARE = 0.02
ENTRY_BYTES = 2000  # a key and a small value


class _Entry(NamedTuple):
    value: Any
    parts: dict[int, int]  # the bytes of each thing that it holds, by id
    used: float


class _InterruptedError(Exception):
    """The thread that computed a value was called away, so another must take over."""


class Cache:
    """A cache evicts by size times idle time, largest first. Keep only immutable values in it."""

    def __init__(self, max_bytes: int) -> None:
        self.max_bytes = max_bytes
        self.nbytes = self.reserved = 0
        self._entries: dict[Hashable, _Entry] = {}
        self._holders: Counter[int] = Counter()
        self._being_computed: dict[Hashable, tuple[Future[Any], int]] = {}
        # What was dropped for room need not be made again while someone still holds it.
        self._dropped: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
        self._lock = threading.RLock()

    def get[Value](self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """Return the value, computing it if need be. Concurrent callers share a result or error."""
        while True:
            with self._lock:
                if (kept := self.peek(key)) is not None:
                    return cast("Value", kept)
                own: tuple[Future[Value], int] = Future(), threading.get_ident()
                future: Future[Value]
                future, thread = self._being_computed.setdefault(key, own)
            if future is own[0]:
                return self._compute(key, compute, future)
            with suppress(_InterruptedError):
                return wait(future, partial(status_of, thread))

    def _compute[Value](
        self, key: Hashable, compute: Callable[[], Value], future: Future[Value]
    ) -> Value:
        outcome: Callable[[], None] = partial(future.set_exception, _InterruptedError())
        try:
            value = compute()
            self.put(key, value)
            outcome = partial(future.set_result, value)
            return value
        except (CorpusError, SettingsError) as error:
            outcome = partial(future.set_exception, type(error)(*error.args))
            raise
        finally:
            with self._lock:
                del self._being_computed[key]
            outcome()

    def peek(self, key: Hashable) -> Any:
        """Return the cached value, or None, without computing anything."""
        with self._lock:
            if key not in self._entries:
                return self._dropped.get(key)
            self._entries[key] = self._entries[key]._replace(used=time.monotonic())
            return self._entries[key].value

    def put(self, key: Hashable, value: object) -> None:
        """Store a value and evict others for room. It stays whatever its size, as it is in use."""
        # Many counts hold one corpus, which takes its room only once.
        parts = {id(part): size_of(part) for part in getattr(value, "shared_parts", ())}
        parts[id(value)] = size_of(value) - sum(parts.values())
        with self._lock:
            if key in self._entries:
                self._drop(key)
            new = sum(nbytes for part, nbytes in parts.items() if not self._holders[part])
            self.nbytes += ENTRY_BYTES + new
            self._holders.update(parts.keys())
            self._make_room(sum(parts.values()))
            self._entries[key] = _Entry(value, parts, time.monotonic())

    @contextmanager
    def reserving(self, nbytes: int) -> Iterator[None]:
        """Keep this much of the budget free, for work in progress."""
        with self._lock:
            self.reserved += nbytes
            self._make_room()
        try:
            yield
        finally:
            with self._lock:
                self.reserved -= nbytes

    def drop_idle(self, seconds: float) -> None:
        """Forget the values that nobody has used for this long."""
        with self._lock:
            oldest = time.monotonic() - seconds
            for key in [key for key, entry in self._entries.items() if entry.used <= oldest]:
                self._drop(key)

    def _make_room(self, staying: int = 0) -> None:
        room, now = self.max_bytes - self.reserved, time.monotonic()
        if self.nbytes <= room:
            return
        # A model that takes all the room must not push out the small scores that it gave.
        keys = [key for key, _ in sorted(self._entries.items(), key=partial(_eviction_score, now))]
        # Dropping a little more than is needed saves sorting again for every new value.
        spare = self.max_bytes * SPARE_SHARE
        while keys and self.nbytes > max(room - spare, staying + spare):
            key = keys.pop()
            with suppress(TypeError):  # a tuple or a string cannot be held weakly
                self._dropped[key] = self._entries[key].value
            self._drop(key)

    def _drop(self, key: Hashable) -> None:
        self.nbytes -= ENTRY_BYTES
        for part, nbytes in self._entries.pop(key).parts.items():
            self._holders[part] -= 1
            if not self._holders[part]:
                del self._holders[part]
                self.nbytes -= nbytes


def _eviction_score(now: float, item: tuple[Hashable, _Entry]) -> float:
    return (ENTRY_BYTES + sum(item[1].parts.values())) * (now - item[1].used + 1)


def size_of(value: object) -> int:
    """Return a value's bytes. Refuse one that cannot be measured, as it could fill the memory."""
    if hasattr(value, "nbytes"):
        return int(value.nbytes)
    if isinstance(value, pd.DataFrame):
        return int(value.memory_usage(deep=True).sum())
    if isinstance(value, str | bytes | Number | slice | None):
        return sys.getsizeof(value)
    if isinstance(value, list | tuple):
        return sys.getsizeof(value) + sum(map(size_of, value))
    if isinstance(value, Mapping):
        return size_of(list(value.items()))
    if is_dataclass(value):
        return sum(size_of(getattr(value, field.name)) for field in fields(value))
    raise TypeError(f"The cache cannot measure a {type(value).__name__}. Give it `nbytes`.")


shared = Cache(memory_budget())
lookups = Cache(200_000_000)  # what scoring a short text looked up, to score it again quickly


_WATCHERS = "progress", "show"  # arguments that do not change a result


def cached[**Arguments, Value](function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """Keep the function's results in the shared cache. Callers must not change them."""
    signature = inspect.signature(function)

    @wraps(function)
    def wrapper(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
        given = signature.bind(*args, **kwargs).arguments
        key = tuple((name, key_of(value)) for name, value in given.items() if name not in _WATCHERS)
        return shared.get((function, key), lambda: function(*args, **kwargs))

    return wrapper


def key_of(value: Any) -> Hashable:
    """Return the value's `cache_key` if it has one, so that a key keeps no large value alive."""
    if isinstance(value, tuple | list):
        return tuple(map(key_of, value))
    key: Hashable = getattr(value, "cache_key", value)
    return key
