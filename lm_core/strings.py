"""Whole-array operations on Arrow strings."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray


def offsets_and_bytes(strings: pa.LargeStringArray) -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
    """Where each string starts (and the last one ends), and all of their UTF-8 bytes."""
    _, offset_buffer, data = strings.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64, len(strings) + 1, strings.offset * 8)
    return offsets - offsets[0], np.frombuffer(data or b"", np.uint8)[offsets[0] : offsets[-1]]


def map_non_ascii(strings: pa.Array, change: Callable[[pa.Array], pa.Array]) -> pa.Array:
    """Apply a costly Unicode operation to only the strings that can need it."""
    needed = pc.invert(pc.string_is_ascii(strings))
    if not needed.true_count:
        return strings
    return pc.replace_with_mask(strings, needed, change(strings.filter(needed)))


def lowercased(strings: pa.Array) -> pa.Array:
    """`str.lower` of each string. Arrow's own differs on the final sigma and the dotted I."""
    return map_non_ascii(
        pc.ascii_lower(strings),
        lambda others: pa.array(map(str.lower, others.to_pylist()), others.type),
    )
