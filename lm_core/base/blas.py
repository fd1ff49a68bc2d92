"""Keeping NumPy's matrix products on one core.

OpenBLAS spreads each product over all cores, and its threads spin while they wait for each other.
A long run of small products gains little by that, and is several times slower if a core is busy.
"""

import ctypes
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module

_NAMES = ("scipy_openblas_{}_num_threads64_", "openblas_{}_num_threads")  # wheels, other builds
_lock = threading.Lock()
_holders = _usual_threads = 0


@cache
def thread_controls() -> tuple[Callable[[], int], Callable[[int], object]] | None:
    """The functions that get and set the number of threads, if NumPy leads to an OpenBLAS."""
    for name in _NAMES:
        with suppress(AttributeError, ImportError, OSError):
            library = ctypes.CDLL(import_module("numpy._core._multiarray_umath").__file__)
            return library[name.format("get")], library[name.format("set")]
    return None


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit holds for the whole process, until the last thread that asked for it is done."""
    global _holders, _usual_threads
    get_threads, set_threads = thread_controls() or (lambda: 1, lambda _: None)
    with _lock:
        if not _holders:
            _usual_threads = get_threads()
            set_threads(1)
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                set_threads(_usual_threads)
