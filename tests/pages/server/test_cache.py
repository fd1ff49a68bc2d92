import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

from pages.server.cache import Cache, size_of


def test_forty_threads_compute_once():
    cache, calls = Cache(10**6), []

    def slow():
        calls.append(1)
        time.sleep(0.05)
        return "value"

    with ThreadPoolExecutor(40) as pool:
        assert set(pool.map(lambda _: cache.get("key", slow), range(40))) == {"value"}
    assert len(calls) == 1


def test_the_least_recently_used_value_goes_first():
    cache = Cache(250_000)
    for key in "abac":
        cache.get(key, lambda: bytes(100_000))
    assert [key for key in "abc" if cache.peek(key)] == ["a", "c"]
    assert cache.nbytes <= 250_000


def test_large_values_do_not_push_out_small_ones():
    cache = Cache(10**6)
    cache.put("score", 1.5)
    for model in range(5):
        cache.put(model, bytes(2 * 10**6))
    assert [key for key in ("score", *range(5)) if cache.peek(key)] == ["score", 4]


def test_a_value_is_charged_for_what_it_holds():
    @dataclass
    class Holder:
        parts: dict

    assert size_of(Holder({"a": [np.zeros(1000)], "b": "x" * 8000})) > 16_000
    assert size_of(pd.DataFrame({"ids": [list(range(1000))]})) > 8000
    with pytest.raises(TypeError, match="nbytes"):
        Cache(10**6).get("key", object)


def test_a_failure_is_not_kept():
    cache = Cache(10**6)
    with pytest.raises(ZeroDivisionError):
        cache.get("key", lambda: 1 / 0)
    assert cache.get("key", lambda: 2) == 2


def test_idle_values_are_dropped():
    cache = Cache(10**6)
    cache.get("key", lambda: 1)
    cache.drop_idle(3600)
    assert cache.peek("key") == 1
    cache.drop_idle(0)
    assert (cache.peek("key"), cache.nbytes) == (None, 0)
