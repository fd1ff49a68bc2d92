"""This module defines the character tokenizer, which needs no notion of a word."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lm_core.base.strings import code_points
from lm_core.text.corpus import Corpus
from lm_core.tokens.tokenizer import Cut, Tokenizer


class Characters(Tokenizer):
    """This tokenizer makes one token per code point, spaces included."""

    name = "characters"
    title = "Characters"
    unit = "character"
    keeps_spaces = True
    phrase_length = 20
    sentence_lengths = 15, 50

    def split(self, texts: pa.LargeStringArray) -> Cut:
        offsets, points = code_points(texts)
        present = np.zeros(int(points.max()) + 1, bool)
        present[points] = True
        distinct = np.flatnonzero(present)
        code_of = (np.cumsum(present) - 1).astype(np.min_scalar_type(len(distinct)))
        return Cut(pa.array(map(chr, distinct), pa.large_string()), code_of.take(points), offsets)


def is_unspaced(corpus: Corpus) -> bool:
    """Say whether the first texts are mostly in a script that only characters can cut."""
    first = pc.utf8_slice_codeunits(corpus.texts[:50], 0, 200)
    run = r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]{8}"
    return bool(pc.match_substring_regex(first, run).true_count * 3 > len(first))
