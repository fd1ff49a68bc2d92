"""This module defines the default tokenizer."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lm_core.base.arrays import offsets_of, ranges
from lm_core.base.strings import map_non_ascii
from lm_core.tokens.tokenizer import Cut, Tokenizer
from lm_core.tokens.whitespace import Whitespace
from lm_core.tokens.word_rules import cut_into_words


class Words(Tokenizer):
    """This tokenizer splits words and punctuation: `I'll go.` is `I`, `'ll`, `go` and `.`"""

    name = "words"
    title = "Words and punctuation"

    def split(self, texts: pa.LargeStringArray) -> Cut:
        # Only the distinct pieces between white space need the rules.
        pieces = Whitespace().split(texts)
        plain = map_non_ascii(pieces.distinct, lambda rest: pc.replace_substring(rest, "’", "'"))
        tokens, first_token = cut_into_words(plain)
        encoded = tokens.dictionary_encode()
        # Each occurrence of a piece then stands for that piece's run of rows in `tokens`.
        lengths = np.diff(first_token).take(pieces.codes)
        starts = offsets_of(lengths)
        token_rows = ranges(first_token.take(pieces.codes), lengths)
        codes = encoded.indices.to_numpy().take(token_rows)
        glued = np.ones(len(codes), bool)
        glued[starts[:-1]] = False
        return Cut(encoded.dictionary, codes, starts[pieces.offsets], glued)

    def tokenize(self, text: str) -> list[str]:
        # A prompt is cut at every key press, and setting the rules up takes a millisecond.
        if text.isascii() and all(map(str.isalpha, text.split())):
            return (text.lower() if self.lowercase else text).split()
        return super().tokenize(text)
