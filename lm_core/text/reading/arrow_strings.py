"""These helpers work on Arrow strings, to keep a large file free of Python objects."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray

from lm_core.base.strings import offsets_and_bytes, strings_at
from lm_core.text.reading.limits import MAX_ITEMS, check_count

ByteTest = Callable[[NDArray[np.uint8]], NDArray[np.bool_]]

_BLOCK_BYTES = 1 << 18


def strings(values: Iterable[str | None]) -> pa.Array:
    return pa.array(values, pa.large_string())


def slices(data: bytes, offsets: ArrayLike) -> pa.Array:
    """Return the pieces of `data` between the offsets, without a copy."""
    return strings_at(np.asarray(offsets, np.int64), np.frombuffer(data, np.uint8))


def split_lines(data: bytes) -> pa.Array:
    """Return the lines of UTF-8 bytes, each with its line end, without a copy."""
    if len(data) > MAX_ITEMS:
        check_count(data.count(b"\n"), MAX_ITEMS, "lines")
    ends = [found + 1 for found in _positions(np.frombuffer(data, np.uint8), byte_is("\n"))]
    last = [] if data.endswith(b"\n") else [np.array([len(data)])]
    return slices(data, np.concatenate([np.array([0]), *ends, *last]))


def byte_is(character: str) -> ByteTest:
    return lambda block: block == ord(character)


def contains_byte(texts: pa.Array, test: ByteTest) -> NDArray[np.bool_]:
    """Flag the texts that hold a byte that passes the test.

    If few do, this is far quicker than a regex.
    """
    offsets, data = offsets_and_bytes(texts)
    found = np.zeros(len(texts), bool)
    for positions in _positions(data, test):
        found[np.searchsorted(offsets, positions, side="right") - 1] = True
    return found


def matches_among(texts: pa.Array, pattern: str, among: NDArray[np.bool_]) -> NDArray[np.bool_]:
    found = among.copy()
    found[among] = matches(texts.filter(among), pattern)
    return found


def _positions(data: NDArray[np.uint8], test: ByteTest) -> Iterator[NDArray[np.intp]]:
    for start in range(0, len(data), _BLOCK_BYTES):
        yield np.flatnonzero(test(data[start : start + _BLOCK_BYTES])) + start


def replaced(texts: pa.Array, rows: NDArray[np.bool_], new: pa.Array) -> pa.Array:
    return pc.replace_with_mask(texts, pa.array(rows), new) if rows.any() else texts


def flags(mask: pa.Array) -> NDArray[np.bool_]:
    return np.asarray(mask.to_numpy(zero_copy_only=False), bool)


def matches(texts: pa.Array, pattern: str) -> NDArray[np.bool_]:
    return flags(pc.match_substring_regex(texts, pattern))


def is_filled(texts: pa.Array) -> NDArray[np.bool_]:
    """Flag the texts that hold something other than white space."""
    return ~flags(pc.utf8_is_space(texts)) & flags(pc.greater(pc.binary_length(texts), 0))


def has_text(texts: pa.Array) -> bool:
    """Say whether any text is filled. The first few nearly always tell."""
    return bool(is_filled(texts[:100]).any() or is_filled(texts).any())


def joined_runs(texts: pa.Array, starts: ArrayLike, separator: str) -> pa.Array:
    """Return one text for each run of texts that begins at one of `starts`."""
    offsets = np.append(np.asarray(starts, np.int64), len(texts))
    runs = pa.LargeListArray.from_arrays(offsets, texts)
    return pc.binary_join(runs, pa.scalar(separator, pa.large_string()))
