"""The library is built from these array types and a few NumPy idioms."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def offsets_of(lengths: Ints | Sequence[int]) -> Ints:
    """Return where each of several adjacent runs starts, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def spread(count: int, most: int) -> Ints:
    """Return at most `most` positions, evenly spread over `range(count)`."""
    return np.linspace(0, count - 1, min(count, most), dtype=np.int64)


def ranges(firsts: Ints, lengths: Ints) -> Ints:
    """Return the positions of runs, end to end: firsts 2 7 and lengths 3 1 give 2 3 4 7."""
    positions: Ints = np.repeat(firsts - offsets_of(lengths)[:-1], lengths)
    positions += np.arange(len(positions))
    return positions


def batches(offsets: Ints, size: int) -> list[tuple[int, int]]:
    """Group whole runs into ranges of similar size, each of about `size` items or fewer."""
    number = -(-int(offsets[-1]) // size)
    number += number % 2 if number > 1 else 0  # so that two cores finish together
    cuts = np.searchsorted(offsets, np.arange(1, number) * offsets[-1] // number)
    return list(pairwise(sorted({0, *cuts.tolist(), len(offsets) - 1})))


def sort_with_order(keys: Ints) -> tuple[Ints, Ints]:
    """Sort non-negative keys, and return them with the position that each came from."""
    position_bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + position_bits > 63:
        order = np.argsort(keys, kind="stable")
        return keys[order], order
    # NumPy's vector sort of key and position in one integer is several times faster than argsort.
    packed = np.left_shift(keys, position_bits, dtype=np.int64)
    packed |= np.arange(len(keys))
    packed.sort()
    order = packed & ((1 << position_bits) - 1)
    packed >>= position_bits
    return packed, order


def highest(values: Ints | Floats, number: int) -> Ints:
    """Return the positions of the highest values, highest first. Ties keep their order."""
    rows = np.arange(len(values))
    if len(values) > number:
        rows = np.flatnonzero(values >= np.partition(values, -number)[-number])
    return rows[np.argsort(-values[rows], kind="stable")[:number]]


def search(table: Ints, queries: Ints) -> Ints:
    """Return, for each query, the last position in the sorted table whose value is no greater."""
    if len(queries) >= 200 and (queries[1:] < queries[:-1]).any():
        # Sorted queries walk through the table in order, which the processor's cache rewards.
        ordered, order = sort_with_order(queries)
        found = np.empty(len(queries), np.int64)
        found[order] = search(table, ordered)
        return found
    return table.searchsorted(queries.astype(table.dtype, copy=False), "right") - 1
