"""A cache bounded in bytes, in which each value is computed once however many threads ask."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar, cast

import pandas as pd

Value = TypeVar("Value")
ENTRY_BYTES = 2000  # a key and a small value


class _Entry(NamedTuple):
    value: Any
    nbytes: int
    used: float


class Cache:
    """Drops the least recently used values first. Keep only immutable values in it."""

    def __init__(self, max_bytes: int) -> None:
        self.max_bytes = max_bytes
        self.nbytes = 0
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._being_computed: set[Hashable] = set()
        self._changed = threading.Condition()

    def get(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        with self._changed:
            self._changed.wait_for(lambda: key not in self._being_computed)
            if key in self._entries:
                return cast("Value", self.peek(key))
            self._being_computed.add(key)
        try:
            value = compute()
            self._store(key, value)
            return value
        finally:
            with self._changed:
                self._being_computed.remove(key)
                self._changed.notify_all()

    def peek(self, key: Hashable) -> Any:
        """The value if it is there, or None."""
        with self._changed:
            if key not in self._entries:
                return None
            self._entries[key] = self._entries.pop(key)._replace(used=time.monotonic())
            return self._entries[key].value

    def drop_idle(self, seconds: float) -> None:
        """Forget the values that nobody has used for this long."""
        with self._changed:
            oldest = time.monotonic() - seconds
            while self._entries and next(iter(self._entries.values())).used <= oldest:
                self._drop_oldest()

    def _store(self, key: Hashable, value: object) -> None:
        nbytes = ENTRY_BYTES + size_of(value)
        with self._changed:
            self._entries[key] = _Entry(value, nbytes, time.monotonic())
            self.nbytes += nbytes
            # The newest value stays whatever its size: someone is using it.
            while self.nbytes > self.max_bytes and len(self._entries) > 1:
                self._drop_oldest()

    def _drop_oldest(self) -> None:
        self.nbytes -= self._entries.popitem(last=False)[1].nbytes


def size_of(value: object) -> int:
    """The bytes held by an array, a frame, a string, or a list or tuple of these."""
    if hasattr(value, "nbytes"):
        return int(value.nbytes)
    if isinstance(value, pd.DataFrame):
        return int(value.memory_usage().sum())
    if isinstance(value, list | tuple):
        return sum(map(size_of, value))
    return len(value) if isinstance(value, str | bytes) else 8
