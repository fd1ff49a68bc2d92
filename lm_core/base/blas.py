"""This module keeps NumPy's matrix products on one core.

OpenBLAS spreads each product over all cores, and its threads spin while they wait for each other.
A long run of small products gains little by that, and is several times slower if a core is busy.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

_lock, _limit, _holders = threading.Lock(), ExitStack(), 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Limit BLAS to one thread in the whole process, until every caller has left the block."""
    from threadpoolctl import threadpool_limits

    global _holders
    with _lock:
        if not _holders:
            _limit.enter_context(threadpool_limits(1, "blas"))
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _limit.close()
