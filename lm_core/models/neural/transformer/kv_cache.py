"""A KV cache keeps the keys and values of the tokens read, so that none is read twice."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy

import numpy as np

from lm_core.base.arrays import Ints
from lm_core.models.neural.transformer.config import Config
from lm_core.models.neural.transformer.layers import Array

SPARE_TOKENS = 64
KEPT_BYTES, KEPT_TEXTS = 100_000_000, 32


class KVCache:
    """A KV cache holds keys and values for equally long texts. Use it on one thread at a time."""

    def __init__(self, config: Config, texts: int = 1) -> None:
        self.ids: Ints = np.zeros((texts, 0), np.int64)
        shape = config.layers, 2, texts, config.kv_heads, 0, config.head_dim
        self.store: Array = np.empty(shape, np.float32)  # its fifth axis has room for more tokens

    @property
    def length(self) -> int:
        return int(self.ids.shape[1])

    def make_room(self, tokens: int, spare: int = 0) -> None:
        if tokens > self.store.shape[4]:
            *outer, _, head_dim = self.store.shape
            larger = np.empty((*outer, tokens + spare, head_dim), np.float32)
            larger[..., : self.length, :] = self.store[..., : self.length, :]
            self.store = larger

    def with_new(self, layer: int, keys: Array, values: Array) -> tuple[Array, Array]:
        """Store a layer's new keys and values, and return all of them.

        Each goes from [texts, kv_heads, new, head_dim] to [texts, kv_heads, all, head_dim].
        """
        both = self.store[layer, ..., : self.length + keys.shape[2], :]
        both[0, ..., self.length :, :], both[1, ..., self.length :, :] = keys, values
        return both[0], both[1]

    def shared_with(self, ids: Ints) -> int:
        """Return the length of the prefix that all of these texts share with the cache."""
        length = min(self.length, ids.shape[1])
        same = (self.ids[:, :length] == ids[:, :length]).all(axis=0)
        return length if same.all() else int(same.argmin())

    def of_texts(self, rows: Ints, length: int) -> KVCache:
        """Copy the cache for the first `length` tokens of these rows, which may repeat."""
        other = copy(self)
        other.ids, other.store = self.ids[rows, :length], self.store[..., :length, :].take(rows, 2)
        return other


class PrefixCache:
    """A prefix cache keeps recent texts' KV caches for all threads, the newest at any size."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.max_bytes = min(KEPT_BYTES, KEPT_TEXTS * config.window * config.bytes_per_token)
        self._kv_caches: list[KVCache] = []
        self._lock = threading.Lock()

    @property
    def nbytes(self) -> int:
        return sum(kv_cache.store.nbytes for kv_cache in self._kv_caches)

    @contextmanager
    def longest_prefix(self, ids: Ints) -> Iterator[KVCache]:
        """Lend the KV cache that shares the longest prefix with `ids`, of shape [1, tokens]."""
        kv_cache = self._take(ids)
        try:
            yield kv_cache
        finally:
            with self._lock:
                self._kv_caches.append(kv_cache)
                while len(self._kv_caches) > 1 and (
                    len(self._kv_caches) > KEPT_TEXTS or self.nbytes > self.max_bytes
                ):
                    del self._kv_caches[0]

    def _take(self, ids: Ints) -> KVCache:
        with self._lock:
            if not self._kv_caches:
                return KVCache(self.config)
            best = max(reversed(self._kv_caches), key=lambda kv_cache: kv_cache.shared_with(ids))
            if (shared := best.shared_with(ids)) < best.length:
                return best.of_texts(np.array([0]), shared)  # someone may go on with the rest
            self._kv_caches.remove(best)
            return best
