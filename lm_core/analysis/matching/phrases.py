"""Phrases are found in a long stream of token ids here."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from lm_core.base.arrays import Flags, Ints
from lm_core.base.threads import on_threads

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SIEVE_SHIFT = np.uint64(44)
_BLOCK = 100_000

type Following = Callable[[Ints, Any], Ints]  # is given positions, and what may stand next


def window_hashes(ids: Ints, length: int) -> np.ndarray:
    """Return a polynomial hash of each window of `length` ids: `a b c` gives a M³ + b M² + c M.

    So a window's hash can be built from those of its halves.
    """
    if length == 1:
        return ids.astype(np.uint64) * _MULTIPLIER
    half = length // 2
    halves = window_hashes(ids, half)
    hashes: np.ndarray = halves[:-half] * _MULTIPLIER ** np.array([half], np.uint64)
    hashes += halves[half:]
    if length % 2:
        hashes = (hashes[:-1] + ids[length - 1 :].astype(np.uint64)) * _MULTIPLIER
    return hashes


def find_phrase(
    ids: Ints, phrase: Sequence[int | Flags], following: Following = lambda at, _: at + 1
) -> tuple[Ints, Ints]:
    """Return where each occurrence of a phrase starts, and where its last token is.

    Each place of the phrase is one id, or flags for all the ids that may stand there. `following`
    gives the positions to try next. The last id of a stream only closes it.
    """
    starts = lasts = _matches(ids[:-1], phrase[0])
    for allowed in phrase[1:]:
        lasts = following(lasts, allowed)
        goes_on = _matches(ids.take(lasts, mode="clip"), allowed)
        starts, lasts = starts[goes_on], lasts[goes_on]
    return starts, lasts


def find_hashes(ids: Ints, wanted: np.ndarray, length: int) -> tuple[np.ndarray, Ints]:
    """Return the windows that may have a wanted hash, sorted by hash, and their positions.

    Thousands of n-grams are sought in one pass: each window is a token whose id is its hash.
    """
    sieve = np.zeros(1 << (64 - int(_SIEVE_SHIFT)), bool)
    sieve[wanted >> _SIEVE_SHIFT] = True

    def in_block(first: int) -> tuple[np.ndarray, Ints]:
        hashes = window_hashes(ids[first : first + _BLOCK + length - 1], length)
        hits = _matches((hashes >> _SIEVE_SHIFT).view(np.int64), sieve)
        return hashes[hits], first + hits

    blocks = on_threads(in_block, range(0, max(len(ids), 1), _BLOCK))
    found, positions = map(np.concatenate, zip(*blocks, strict=True))
    by_hash = np.argsort(found, kind="stable")
    return found[by_hash], positions[by_hash]


def _matches(ids: Ints, allowed: int | Flags) -> Ints:
    return np.flatnonzero(allowed[ids] if isinstance(allowed, np.ndarray) else ids == allowed)
