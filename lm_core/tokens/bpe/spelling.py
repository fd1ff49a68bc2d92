r"""This module spells tokens as strings, with `\xNN` for a byte that is in no whole character.

No real token looks like that: a backslash and a letter never stand in the same piece.
"""

import re
from codecs import getincrementaldecoder

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lm_core.base.arrays import Flags, Ints

LOOSE_BYTE = r"\\x([89a-f][0-9a-f])"
_LOOSE_BYTE = re.compile(LOOSE_BYTE.encode())


def spelt(token: bytes) -> str:
    return token.decode("utf-8", "backslashreplace")


def bytes_of(spelling: str) -> bytes:
    return _LOOSE_BYTE.sub(lambda found: bytes([int(found[1], 16)]), spelling.encode())


def characters_opened(tokens: pa.Array) -> tuple[Ints, Flags]:
    """Return how many characters begin in each token, and whether it begins mid-character."""
    loose = pc.count_substring_regex(tokens, LOOSE_BYTE).to_numpy()
    opening = pc.count_substring_regex(tokens, r"\\x[c-f]").to_numpy()
    lengths = pc.utf8_length(tokens).to_numpy() - len(r"\xNN") * loose + opening
    return lengths, np.asarray(pc.match_substring_regex(tokens, r"^\\x[89ab]"))


def decoded(tokens: pa.Array, offsets: Ints) -> pa.Array:
    """Decode the tokens, giving each character to the token that completes it.

    Bytes that make no character become �.
    """
    is_partial = np.asarray(pc.match_substring(tokens, r"\x"))
    may_continue = np.append(is_partial, False)
    may_continue[offsets] = False
    partial = tokens.filter(is_partial).dictionary_encode()
    distinct = [bytes_of(spelling) for spelling in partial.dictionary.to_pylist()]
    decoder = getincrementaldecoder("utf-8")("replace")
    going_on = may_continue[1:][is_partial].tolist()
    texts = [
        decoder.decode(distinct[code], final=not goes_on)
        for code, goes_on in zip(partial.indices.to_pylist(), going_on, strict=True)
    ]
    return pc.replace_with_mask(tokens, is_partial, pa.array(texts, tokens.type))
