"""These functions work on whole arrays of Arrow strings at once."""

import unicodedata
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex
from numpy.typing import NDArray

from lm_core.base.arrays import Flags, Ints, offsets_of

_IS_SPACE = np.array([chr(point).isspace() for point in range(0x3002)])  # U+3000 is the last


def offsets_and_bytes(strings: pa.LargeStringArray) -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
    """Return where each string starts (and the last one ends), and all of their UTF-8 bytes."""
    _, offset_buffer, data = strings.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64, len(strings) + 1, strings.offset * 8)
    return offsets - offsets[0], np.frombuffer(data or b"", np.uint8)[offsets[0] : offsets[-1]]


def map_non_ascii(strings: pa.Array, change: Callable[[pa.Array], pa.Array]) -> pa.Array:
    """Apply a costly Unicode operation to only the strings that can need it."""
    needed = pc.invert(pc.string_is_ascii(strings))
    if not needed.true_count:
        return strings
    return pc.replace_with_mask(strings, needed, change(strings.filter(needed)))


def lowered(text: str) -> str:
    """Return `text.lower()`, but with İ as i, so that every character stays one character."""
    return text.replace("İ", "i").lower()


def lowercased(strings: pa.Array) -> pa.Array:
    """Apply `lowered` to each string. Arrow's own lower case differs on the final sigma."""
    return map_non_ascii(
        pc.ascii_lower(strings),
        lambda others: pa.array(map(lowered, others.to_pylist()), others.type),
    )


def strings_at(offsets: Ints, data: NDArray[np.uint8]) -> pa.LargeStringArray:
    """Cut UTF-8 bytes into strings at the offsets, without copying them."""
    return pa.LargeStringArray.from_buffers(
        len(offsets) - 1, pa.py_buffer(offsets.astype(np.int64, copy=False)), pa.py_buffer(data)
    )


def opens_character(data: NDArray[np.uint8]) -> Flags:
    """Say which bytes of UTF-8 are the first of a character."""
    opens: Flags = (data & 0xC0) != 0x80
    return opens


def code_points(strings: pa.LargeStringArray) -> tuple[Ints, Ints]:
    """Return where each string starts (and the last one ends), and all of their code points."""
    offsets, data = offsets_and_bytes(strings)
    if data.max(initial=0) < 0x80:
        return offsets, data
    points = np.frombuffer(str(data.data, "utf-8").encode("utf-32-le"), np.uint32)
    return offsets_of(pc.utf8_length(strings).to_numpy()), points


def non_space_places(text: str, start: int, number: int) -> Ints:
    """Return the places of the first `number` characters from `start` that are not white space."""
    found: list[Ints] = [np.zeros(0, np.int64)]
    while number > 0 and start < len(text):
        window = text[start : start + 2 * number + 1000]
        points = np.frombuffer(window.encode("utf-32-le"), np.uint32)
        found.append(start + np.flatnonzero(~_IS_SPACE.take(points, mode="clip"))[:number])
        start, number = start + len(window), number - len(found[-1])
    return np.concatenate(found)


def places_before_composing(text: str) -> Ints:
    """Return where in the text each character of its NFC form starts, and where the last ends."""
    places: list[int] = []
    for letter in regex.finditer(r"\X", text):
        composed = range(len(unicodedata.normalize("NFC", letter[0])))
        places += (min(letter.start() + step, letter.end()) for step in composed)
    return np.array([*places, len(text)])


def joined_by_row(*parts: pa.Array | str, between: str = "") -> pa.Array:
    """Join the parts row by row. A plain string is the same in every row."""
    columns = [
        pa.scalar(part, pa.large_string()) if isinstance(part, str) else part
        for part in (*parts, between)
    ]
    return pc.binary_join_element_wise(*columns)
