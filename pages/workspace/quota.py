"""A limit on what all visitors' uploads hold together. Unlike results, they cannot be rebuilt."""

import gc
import threading
from typing import TypeVar
from weakref import WeakSet

from lm_core import CorpusError
from lm_core.base.cache import memory_budget
from pages.workspace.source import Material

SHARE_OF_BUDGET = 1 / 3
Held = TypeVar("Held", bound=Material)

# An upload leaves this set when the last visitor who used it lets go of it.
_held: WeakSet[Material] = WeakSet()
_lock = threading.Lock()


def admit(material: Held) -> Held:
    """The material, counted against the limit for as long as anyone holds it."""
    limit = memory_budget() * SHARE_OF_BUDGET

    def fits() -> bool:
        return material.nbytes + sum(other.nbytes for other in _held) <= limit

    with _lock:
        if not fits():
            gc.collect()
        if not fits():
            raise CorpusError(
                f"Sorry, the server's room for uploads ({limit / 1e6:,.0f} MB) is full. Nothing "
                "has changed. Try a smaller file, choose a text from the library, or try later."
            )
        _held.add(material)
    return material
