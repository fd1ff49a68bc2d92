"""Finding runs of tokens in a long stream, by their hashes."""

import numpy as np

from lm_core.base.arrays import Ints

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SIEVE_SHIFT = np.uint64(44)
_BLOCK = 100_000


def window_hashes(ids: Ints, length: int) -> np.ndarray:
    hashes = np.zeros(max(len(ids) - length + 1, 0), np.uint64)
    wide = ids.astype(np.uint64)
    for place in range(length):
        hashes += wide[place : place + len(hashes)]
        hashes *= _MULTIPLIER
    return hashes


def occurrences(training: Ints, wanted: np.ndarray, length: int) -> tuple[np.ndarray, Ints]:
    """The training windows that may have a wanted hash, sorted by hash, and their positions."""
    sieve = np.zeros(1 << (64 - int(_SIEVE_SHIFT)), bool)
    sieve[wanted >> _SIEVE_SHIFT] = True
    found, positions = [], []
    for first in range(0, max(len(training), 1), _BLOCK):
        hashes = window_hashes(training[first : first + _BLOCK + length - 1], length)
        hits = np.flatnonzero(sieve[hashes >> _SIEVE_SHIFT])
        found.append(hashes[hits])
        positions.append(first + hits)
    by_hash = np.argsort(np.concatenate(found), kind="stable")
    return np.concatenate(found)[by_hash], np.concatenate(positions)[by_hash]


def starts_of(ids: Ints, run: Ints) -> Ints:
    """Where the run occurs in a stream, whose last id only closes it."""
    starts = np.flatnonzero(ids[:-1] == int(run[0]))
    for place, token in enumerate(run[1:].tolist(), start=1):
        starts = starts[ids.take(starts + place, mode="clip") == token]
    return starts
