"""Case folding treats “The” and “the” as one word, as a reader does, and “,” as no word."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lm_core.base.arrays import Flags, Ints
from lm_core.base.strings import lowercased
from lm_core.tokens import FIRST_TOKEN


class Folding(NamedTuple):
    """A folding gives each token id its lower-case form and its word, and says if it is a word."""

    in_lower_case: pa.Array
    word_of: Ints  # the first id that differs at most in case: in a stream, the commonest one
    is_word: Flags  # whether it has a letter or a digit; no marker does


def folded(spellings: pa.Array) -> Folding:
    in_lower_case = lowercased(spellings)
    groups = in_lower_case[FIRST_TOKEN:].dictionary_encode().indices.to_numpy()
    _, firsts = np.unique(groups, return_index=True)
    word_of = np.concatenate((np.arange(FIRST_TOKEN), firsts[groups] + FIRST_TOKEN))
    is_word = np.array(pc.match_substring_regex(spellings, r"[\pL\pN]|^\pM"))
    is_word[:FIRST_TOKEN] = False
    return Folding(in_lower_case, word_of, is_word)
