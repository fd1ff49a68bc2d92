"""What the server does apart from drawing pages: staying private, and giving memory back."""

import asyncio
import ctypes
import gc
import importlib
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import pyarrow as pa
import streamlit as st
from streamlit import net_util, runtime

from lm_core.base import cache
from pages.workspace.choices import Workspace

LONGEST_PAUSE_SECONDS = 30
IDLE_SECONDS = 900


def stay_offline() -> None:
    """Streamlit asks outside hosts for this machine's addresses, and has no option against it."""
    for lookup in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, lookup, lambda: None)


@asynccontextmanager
async def housekeeping(_app: st.App) -> AsyncIterator[None]:
    # Arrow's own allocator holds on to what finished threads have freed, and every click is one.
    pa.set_memory_pool(pa.system_memory_pool())
    threading.Thread(target=_warm_up, daemon=True).start()
    task = asyncio.create_task(_tidy_for_ever())
    yield
    task.cancel()


def _warm_up() -> None:
    """Prepare the first page while the first browser is still loading its scripts."""
    Workspace().model()
    importlib.import_module("pages.ui.charts")  # Altair is slow to import


async def _tidy_for_ever() -> None:
    idle = min(IDLE_SECONDS, st.get_option("server.disconnectedSessionTTL"))
    while True:
        await asyncio.sleep(min(LONGEST_PAUSE_SECONDS, idle / 2 + 0.5))
        _forget_those_who_left()
        await asyncio.to_thread(_give_memory_back, idle)


def _forget_those_who_left() -> None:
    """Left to itself, Streamlit drops an expired visitor's state only when another one leaves."""
    sessions: Any = runtime.get_instance()._session_mgr
    with sessions._storage_lock:
        sessions._session_storage._cache.expire()


def _give_memory_back(idle_seconds: float) -> None:
    for results in (cache.shared, cache.lookups):
        results.drop_idle(idle_seconds)
    gc.collect()
    if sys.platform == "linux":
        with suppress(AttributeError):  # only glibc has the call, and only it hoards freed memory
            ctypes.CDLL(None).malloc_trim(0)
