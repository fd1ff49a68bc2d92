"""The three tokenizers. Each cuts a batch of texts without making a Python object per token."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lm_core.base.arrays import Ints, offsets_of
from lm_core.base.strings import code_points, map_non_ascii, offsets_and_bytes
from lm_core.tokens.words import cut_into_words


class Cut(NamedTuple):
    """Text `i` is the tokens `distinct[codes[offsets[i]:offsets[i + 1]]]`."""

    distinct: pa.LargeStringArray
    codes: Ints
    offsets: Ints


def whitespace(texts: pa.LargeStringArray) -> Cut:
    """Split trimmed texts at Unicode white space."""
    _, data = offsets_and_bytes(texts)
    printable_ascii = data.view(np.int8).min() >= ord(" ")  # then no decoding is needed
    pieces = (pc.ascii_split_whitespace if printable_ascii else pc.utf8_split_whitespace)(texts)
    encoded = pieces.values.dictionary_encode()
    return Cut(encoded.dictionary, encoded.indices.to_numpy(), pieces.offsets.to_numpy())


def characters(texts: pa.LargeStringArray) -> Cut:
    """One token per code point."""
    offsets, points = code_points(texts)
    present = np.zeros(int(points.max()) + 1, bool)
    present[points] = True
    distinct = np.flatnonzero(present)
    code_of = (np.cumsum(present) - 1).astype(np.min_scalar_type(len(distinct)))
    return Cut(pa.array(map(chr, distinct), pa.large_string()), code_of.take(points), offsets)


def words(texts: pa.LargeStringArray) -> Cut:
    """Words and punctuation. Only the distinct pieces between white space need cutting."""
    pieces = whitespace(texts)
    plain = map_non_ascii(pieces.distinct, lambda others: pc.replace_substring(others, "’", "'"))
    tokens, first_token = cut_into_words(plain)
    encoded = tokens.dictionary_encode()
    lengths = np.diff(first_token).take(pieces.codes)
    starts = offsets_of(lengths)
    token_rows = np.repeat(first_token.take(pieces.codes) - starts[:-1], lengths)
    token_rows += np.arange(len(token_rows))
    codes = encoded.indices.to_numpy().take(token_rows)
    return Cut(encoded.dictionary, codes, starts[pieces.offsets])


TOKENIZERS: dict[str, Callable[[pa.LargeStringArray], Cut]] = {
    "words": words,
    "whitespace": whitespace,
    "characters": characters,
}
