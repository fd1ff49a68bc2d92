"""A cache bounded in bytes, in which each value is computed once however many threads ask."""

import inspect
import os
import sys
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import fields, is_dataclass
from functools import wraps
from numbers import Number
from typing import Any, NamedTuple, ParamSpec, TypeVar, cast

import pandas as pd

from lm_core.base.errors import SettingsError

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")
DEFAULT_BUDGET_MB = 3000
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
    """The bytes that a value holds. One that cannot be measured could fill the memory unseen."""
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


def memory_budget() -> int:
    """The bytes that one model may take, and all cached results together."""
    setting = os.environ.get("LM_EXPLORER_MEMORY_MB", str(DEFAULT_BUDGET_MB))
    if not setting.isdecimal():
        raise SettingsError("LM_EXPLORER_MEMORY_MB must be a whole number of megabytes.")
    return int(setting) * 1_000_000


shared = Cache(memory_budget())
lookups = Cache(200_000_000)  # what scoring a short text looked up, to score it again quickly


def cached(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """Keep the function's results in the shared cache. Callers must not change them."""
    signature = inspect.signature(function)

    @wraps(function)
    def wrapper(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
        given = signature.bind(*args, **kwargs).arguments
        key = tuple((name, key_of(value)) for name, value in given.items() if name != "progress")
        return shared.get((function, key), lambda: function(*args, **kwargs))

    return wrapper


def key_of(value: Any) -> Hashable:
    """A large value stands in a key by its `cache_key`, so that the key does not keep it alive."""
    if isinstance(value, tuple | list):
        return tuple(map(key_of, value))
    key: Hashable = getattr(value, "cache_key", value)
    return key
