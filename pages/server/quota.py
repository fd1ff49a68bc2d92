"""A quota limits all visitors' uploads together, since unlike results they cannot be rebuilt."""

import gc
import threading
from collections.abc import Iterable, Mapping
from weakref import WeakValueDictionary

from lm_core import Corpus, CorpusError, Upload
from lm_core.base.memory import memory_budget

SHARE_OF_BUDGET = 1 / 3

# An upload leaves this when the last visitor who used it lets go of it.
_held: WeakValueDictionary[int, Upload | Corpus] = WeakValueDictionary()
_lock = threading.Lock()


def admit(uploads: Iterable[Upload | Corpus], expected: int = 0) -> None:
    """Count the uploads against the quota for as long as anyone holds them, or refuse them.

    `expected` asks whether so many more bytes would fit, before the work of reading them.
    """
    limit, new = memory_budget() * SHARE_OF_BUDGET, {id(each): each for each in uploads}

    def nbytes(held: Mapping[int, Upload | Corpus]) -> int:
        return expected + sum(
            len(u.data) if isinstance(u, Upload) else u.nbytes for u in held.values()
        )

    def fits() -> bool:
        return nbytes(dict(_held) | new) <= limit

    if nbytes(new) > limit:
        raise CorpusError(
            f"That is {nbytes(new) / 1e6:,.0f} MB of text, and this server has room for only "
            f"{limit / 1e6:,.0f} MB of uploads in all. Use less, or give the server more memory."
        )
    with _lock:
        if not fits():
            gc.collect()
        if not fits():
            raise CorpusError(
                f"Sorry, the server's room for uploads ({limit / 1e6:,.0f} MB) is full. Nothing "
                "has changed. Try a smaller file, choose a text from the library, or try later."
            )
        _held.update(new)
