"""This module sorts characters into the kinds that the `words` tokenizer tells apart."""

from collections.abc import Callable
from functools import cache

import numpy as np
import regex

from lm_core.base.arrays import Ints

MARK = r"[\p{M}\u200c\u200d\u00ad\u2060\U000e0020-\U000e007f]"
HAN_OR_KANA = r"[\p{Han}\p{Hiragana}\p{Katakana}ーｰﾞﾟ〆]"

# A character is of the first kind that it matches.
KINDS = {
    "emoji_selector": r"[\ufe0f\u20e3]",
    "mark": MARK,
    "skin_tone": r"\p{Emoji_Modifier}",
    "flag_half": r"\p{Regional_Indicator}",
    "han_or_kana": HAN_OR_KANA,
    "digit": r"\p{Nd}",
    "hebrew": r"[\u05d0-\u05f2]",
    "letter": r"[\p{L}\p{N}]",
    "picture": r"\p{Extended_Pictographic}",
    "apostrophe": "'",
    "geresh": r"\u05f3",
    "gershayim": r'[\u05f4"]',
    "hyphen": r"[-\u2010\u2011]",
    "point": "[.,]",
    "other": "(?s:.)",
}
KIND = {name: number for number, name in enumerate(KINDS)}


@cache
def _kind(point: int) -> int:
    return next(KIND[name] for name, pattern in KINDS.items() if regex.match(pattern, chr(point)))


def kinds_of(points: Ints, kind: Callable[[int], int] = _kind) -> Ints:
    """Return the kind of each code point, calling `kind` only once for each distinct one."""
    present = np.flatnonzero(np.bincount(points))
    kind_of = np.zeros(present[-1] + 1, np.uint8)
    kind_of[present] = [kind(point) for point in present.tolist()]
    return kind_of.take(points)
