"""This module spreads work over threads, and reports its progress."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

Progress = Callable[[float], object]


# Each thread holds its own temporary arrays, so more would cost much memory for little time.
THREADS = min(os.cpu_count() or 1, 8)


def no_progress(_share_done: float) -> None:
    """Ignore a progress report. This is the default for callers that show none."""


def on_threads[Item, Result](
    work: Callable[[Item], Result], items: Sequence[Item], progress: Progress = no_progress
) -> list[Result]:
    """Map `work` over the items, in order. NumPy and Arrow release the GIL, so threads help."""
    if len(items) < 2:
        return [work(item) for item in items]
    pool = ThreadPoolExecutor(THREADS)
    try:
        results = []
        for result in pool.map(work, items):
            results.append(result)
            progress(len(results) / len(items))
        return results
    finally:
        pool.shutdown(cancel_futures=True)
