"""Bytes in any encoding, as UTF-8 with plain line ends."""

import codecs

import pyarrow as pa

from lm_core.base.errors import CorpusError
from lm_core.text.reading.scanning import slices

_BINARY = "This is a binary file, such as a picture, and not text. Save its text as .txt or .csv."


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The recoded bytes, and the encoding that they were in."""
    encoding = encoding or _detect(data)
    try:
        if codecs.lookup(encoding).name == "utf-8":
            # Checking in place spares two copies of a large file.
            slices(data, [0, len(data)]).validate(full=True)
        else:
            data = data.decode(encoding).encode()
    except (UnicodeError, pa.ArrowInvalid) as error:
        raise CorpusError(f"This is not valid {encoding} text. Choose another encoding.") from error
    if b"\0" in data:
        raise CorpusError(f"{_BINARY} If it is text, choose another encoding than {encoding}.")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data.removeprefix(codecs.BOM_UTF8), encoding


def _detect(data: bytes) -> str:
    import chardet

    # Without max_bytes only the start is examined, and a late accent would be garbled.
    # The excluded two are spelt in ASCII, so that plain text can pass for them.
    guess = chardet.detect(data, max_bytes=len(data) + 1, exclude_encodings=["utf-7", "hz"])
    encoding = guess["encoding"]
    if encoding is None:
        raise CorpusError(_BINARY)
    return "utf-8" if encoding == "ascii" else encoding.lower()
