"""Apart from drawing pages, the server sets itself up and regularly gives memory back."""

import asyncio
import ctypes
import gc
import sys
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

import pyarrow as pa
import streamlit as st

from pages.server import addresses, cache, internals, sessions

LONGEST_PAUSE_SECONDS = 30
IDLE_SECONDS = 900
OPEN_FILES = 10_240  # the most that every macOS allows
KEPT_CONNECTIONS = 16  # a visitor's work is kept apart from these, in `sessions`


@asynccontextmanager
async def lifespan(warm_up: Callable[[], None], _app: st.App) -> AsyncIterator[None]:
    # Arrow's own allocator holds on to what finished threads have freed, and every click is one.
    pa.set_memory_pool(pa.system_memory_pool())
    _allow_more_open_files()
    internals.keep_few_connections(KEPT_CONNECTIONS)
    addresses.admit_only_loopback_names()
    addresses.announce()
    threading.Thread(target=warm_up, daemon=True).start()
    task = asyncio.create_task(_tidy_for_ever())
    yield
    task.cancel()


def _allow_more_open_files() -> None:
    """Raise the limit on open files. macOS starts a program with 256, which a class uses up."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


async def _tidy_for_ever() -> None:
    kept = st.get_option("server.disconnectedSessionTTL")
    idle = min(IDLE_SECONDS, kept)
    pause = min(LONGEST_PAUSE_SECONDS, idle / 2 + 0.5)
    while True:
        await asyncio.sleep(pause)
        internals.forget_expired_connections()
        sessions.forget_those_who_left(kept + pause)  # one may have left just after the last look
        await asyncio.to_thread(_give_memory_back, idle)


def _give_memory_back(idle_seconds: float) -> None:
    for results in (cache.shared, cache.lookups):
        results.drop_idle(idle_seconds)
    gc.collect()
    if sys.platform == "linux":
        with suppress(AttributeError):  # only glibc has the call, and only it hoards freed memory
            ctypes.CDLL(None).malloc_trim(0)
