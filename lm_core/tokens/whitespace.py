"""This module defines the tokenizer for text that is already tokenised."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lm_core.base.strings import offsets_and_bytes
from lm_core.tokens.tokenizer import Cut, Tokenizer


class Whitespace(Tokenizer):
    """This tokenizer splits at Unicode white space: `Hello, you.` is `Hello,` and `you.`"""

    name = "whitespace"
    title = "Split at spaces"

    def split(self, texts: pa.LargeStringArray) -> Cut:
        _, data = offsets_and_bytes(texts)
        printable_ascii = data.view(np.int8).min() >= ord(" ")  # then no decoding is needed
        pieces = (pc.ascii_split_whitespace if printable_ascii else pc.utf8_split_whitespace)(texts)
        encoded = pieces.values.dictionary_encode()
        return Cut(encoded.dictionary, encoded.indices.to_numpy(), pieces.offsets.to_numpy())
