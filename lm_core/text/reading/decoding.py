"""This module converts bytes in any encoding to UTF-8 with plain line ends."""

import codecs

import numpy as np
import pyarrow as pa

from lm_core.text.reading.arrow_strings import slices
from lm_core.text.reading.content import MisreadError

_BINARY = "This is a binary file, such as a picture, and not text. Save its text as .txt or .csv."
_BLOCK, _OPENING_BLOCKS = 256, 8


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """Return the recoded bytes, and the encoding that they were in."""
    encoding = encoding or _detect(data)
    try:
        if codecs.lookup(encoding).name == "utf-8":
            # Checking in place spares two copies of a large file.
            slices(data, [0, len(data)]).validate(full=True)
        else:
            data = data.decode(encoding).encode()
    except (UnicodeError, pa.ArrowInvalid) as error:
        raise MisreadError(
            f"This is not valid {encoding} text. Choose another encoding."
        ) from error
    if b"\0" in data:
        if data.count(0) > max(1, len(data) / 1000):
            raise MisreadError(f"{_BINARY} If it is text, choose another encoding than {encoding}.")
        data = data.replace(b"\0", b"")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data.removeprefix(codecs.BOM_UTF8), encoding


def join_surrogates(text: str) -> str:
    """Join surrogate pairs, since formats that escape UTF-16 give an emoji as two halves."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _detect(data: bytes) -> str:
    import chardet

    evidence = _detection_sample(data)
    # The excluded two are spelt in ASCII, so that plain text can pass for them.
    encoding = chardet.detect(
        evidence,
        max_bytes=len(evidence) + 1,
        prefer_superset=not evidence.isascii(),
        exclude_encodings=["utf-7", "hz"],
    )["encoding"]
    if encoding is None:
        raise MisreadError(_BINARY)
    return "utf-8" if encoding == "ascii" else encoding.lower()


def _detection_sample(data: bytes) -> bytes:
    """Return the opening and then only what is not plain ASCII, since chardet scores only 16 kB."""
    starts = np.arange(0, len(data), _BLOCK)
    telling = np.maximum.reduceat(np.frombuffer(data, np.uint8), starts) > 127
    telling[1:] |= telling[:-1].copy()  # a character may end in the next block
    telling[:_OPENING_BLOCKS] = True
    evidence = b"".join(data[start : start + _BLOCK] for start in starts[telling].tolist())
    # In a short file, chardet takes colour codes or one stray NUL for signs of binary data.
    evidence = evidence.replace(b"\x1b[", b"  ")
    return evidence.replace(b"\0", b" ") if evidence.count(0) == 1 else evidence
