"""Finding runs of tokens in a long stream, by their hashes."""

import numpy as np

from lm_core.base.arrays import Ints
from lm_core.base.threads import on_threads

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SIEVE_SHIFT = np.uint64(44)
_BLOCK = 100_000


def window_hashes(ids: Ints, length: int) -> np.ndarray:
    """`a b c` has the hash a M³ + b M² + c M, so a run's hash comes from those of its halves."""
    if length == 1:
        return ids.astype(np.uint64) * _MULTIPLIER
    half = length // 2
    halves = window_hashes(ids, half)
    hashes: np.ndarray = halves[:-half] * _MULTIPLIER ** np.array([half], np.uint64)
    hashes += halves[half:]
    if length % 2:
        hashes = (hashes[:-1] + ids[length - 1 :].astype(np.uint64)) * _MULTIPLIER
    return hashes


def occurrences(training: Ints, wanted: np.ndarray, length: int) -> tuple[np.ndarray, Ints]:
    """The training windows that may have a wanted hash, sorted by hash, and their positions."""
    sieve = np.zeros(1 << (64 - int(_SIEVE_SHIFT)), bool)
    sieve[wanted >> _SIEVE_SHIFT] = True

    def in_block(first: int) -> tuple[np.ndarray, Ints]:
        hashes = window_hashes(training[first : first + _BLOCK + length - 1], length)
        hits = np.flatnonzero(sieve.take((hashes >> _SIEVE_SHIFT).view(np.int64)))
        return hashes[hits], first + hits

    blocks = on_threads(in_block, range(0, max(len(training), 1), _BLOCK))
    found, positions = map(np.concatenate, zip(*blocks, strict=True))
    by_hash = np.argsort(found, kind="stable")
    return found[by_hash], positions[by_hash]


def starts_of(ids: Ints, run: Ints) -> Ints:
    """Where the run occurs in a stream, whose last id only closes it."""
    starts = np.flatnonzero(ids[:-1] == int(run[0]))
    for place, token in enumerate(run[1:].tolist(), start=1):
        starts = starts[ids.take(starts + place, mode="clip") == token]
    return starts
