"""From tokens back to readable text."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lm_core.base.arrays import Flags, Ints
from lm_core.base.strings import joined_by_row
from lm_core.tokens.words import ENGLISH_ENDINGS

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー、。「」『』（）！？]"
_LEANS_LEFT = rf"^([.,;:!?%…”»।؟،\p{{Pe}}]|\.\.\.|''|(?i:n't|'({'|'.join(ENGLISH_ENDINGS)})))$"
_LEANS_RIGHT = r"^([$£¿¡“‘«\p{Ps}]|``)$"


def spaces_before(
    spellings: pa.Array, ids: Ints, offsets: Ints, earlier_quotes: Ints | int = 0
) -> Flags:
    """Which tokens of the texts `ids[offsets[i]:offsets[i + 1]]` print with a space before them."""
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
    spaced: Flags = ~leans_left & ~np.roll(leans_right, 1) & ~(unspaced & np.roll(unspaced, 1))
    spaced[offsets[:-1][offsets[:-1] < len(ids)]] = False
    return spaced


def join_tokens(
    spellings: pa.Array, ids: Ints, offsets: Ints, style: str, earlier_quotes: Ints | int = 0
) -> list[str]:
    """Each text's tokens as one string, spaced as the tokenizer named by `style` reads them.

    For a fragment, `earlier_quotes` counts the straight quotation marks before it in its text.
    """
    tokens = spellings.take(ids)
    if style == "words":
        spaces = pa.array(["", " "], pa.large_string())
        tokens = joined_by_row(
            spaces.take(spaces_before(spellings, ids, offsets, earlier_quotes).view(np.int8)),
            tokens,
        )
    between = pa.scalar(" " if style == "whitespace" else "", pa.large_string())
    return list(pc.binary_join(pa.LargeListArray.from_arrays(offsets, tokens), between).to_pylist())
