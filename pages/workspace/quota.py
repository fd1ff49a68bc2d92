"""A limit on what all visitors' uploads hold together. Unlike results, they cannot be rebuilt."""

import gc
import threading
from collections.abc import Iterable
from weakref import WeakValueDictionary

from lm_core import Corpus, CorpusError, Upload
from lm_core.base.cache import memory_budget

SHARE_OF_BUDGET = 1 / 3

# An upload leaves this when the last visitor who used it lets go of it.
_held: WeakValueDictionary[int, Upload | Corpus] = WeakValueDictionary()
_lock = threading.Lock()


def admit(uploads: Iterable[Upload | Corpus]) -> None:
    """Count them against the limit for as long as anyone holds them."""
    limit, new = memory_budget() * SHARE_OF_BUDGET, {id(each): each for each in uploads}

    def fits() -> bool:
        held = (dict(_held) | new).values()
        return sum(len(u.data) if isinstance(u, Upload) else u.nbytes for u in held) <= limit

    with _lock:
        if not fits():
            gc.collect()
        if not fits():
            raise CorpusError(
                f"Sorry, the server's room for uploads ({limit / 1e6:,.0f} MB) is full. Nothing "
                "has changed. Try a smaller file, choose a text from the library, or try later."
            )
        _held.update(new)
