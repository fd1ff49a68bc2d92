"""Where readable text has no space between two tokens of the `words` tokenizer."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lm_core.base.arrays import Flags, Ints
from lm_core.tokens.word_rules import ENGLISH_ENDINGS

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー、。「」『』（）！？]"
_LEANS_LEFT = rf"^([.,;:!?%…”»।؟،\p{{Pe}}]|(?i:'({'|'.join(ENGLISH_ENDINGS)})))$"
_LEANS_RIGHT = r"^[$£¿¡“‘«\p{Ps}]$"


def leaning_on_the_last(
    spellings: pa.Array, ids: Ints, offsets: Ints, earlier_quotes: Ints | int
) -> Flags:
    """Which tokens touch the one before: the comma of `a,` and the word of `(a`."""
    used, ids = np.unique(ids, return_inverse=True)
    distinct = spellings.take(used)

    def matching(pattern: str) -> Flags:
        return np.asarray(pc.match_substring_regex(distinct, pattern))[ids]

    # Straight quotation marks open and close in turn, within each text.
    quote = matching('^"$')
    quotes_before = np.concatenate(([0], np.cumsum(quote)))
    at_start = quotes_before[offsets[:-1]] - earlier_quotes
    opens = (quotes_before[:-1] - at_start.repeat(np.diff(offsets))) % 2 == 0
    leans_left = matching(_LEANS_LEFT) | (quote & ~opens)
    leans_right = matching(_LEANS_RIGHT) | (quote & opens)
    unspaced = matching(f"^{_UNSPACED}$")
    leaning: Flags = leans_left | np.roll(leans_right, 1) | (unspaced & np.roll(unspaced, 1))
    # A lone accent or joiner would become part of whatever it touched.
    return leaning & ~matching(r"^[\p{M}\p{Cf}]")
