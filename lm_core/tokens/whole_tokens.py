"""This module finds what the `words` tokenizer keeps whole, although it holds punctuation."""

from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from lm_core.base.arrays import Ints, offsets_of
from lm_core.tokens.character_kinds import HAN_OR_KANA, MARK

ENGLISH_ENDINGS = ("s", "t", "d", "m", "ll", "re", "ve")
_ELIDED = "[ldjmnstc]|(?:jus|lors|puis|quoi)?qu|un|(?:a|co|da|de|ne|que|su)ll|quest"

_WORD = rf"[[\p{{L}}\p{{N}}{MARK}]--{HAN_OR_KANA}]"  # a character of a word
_JOINER = r"[-\u2010\u2011']"
# Not within a word. \G is the end of the last match, and a mark belongs to what it sits on.
_WORD_START = (
    rf"(?!{MARK})(?:(?<=\G{_JOINER}?{MARK}*)|(?<![{_WORD}--{MARK}]{MARK}*(?:{_JOINER}{MARK}*)?))"
)
_ENDING = rf"'(?i:{'|'.join(ENGLISH_ENDINGS)})(?![{_WORD}_])"
_ADDRESS_PART = rf"""
    [{_WORD}/_=&%\#@~+$|\-]++
    | (?<=[/=_]){HAN_OR_KANA}++              # elsewhere they are the sentence going on
    | \([^()\s]*+\) | \[[^\[\]\s]*+\]        # brackets only in pairs
"""

# `++` and `*+` never give back what they took, and a rule starts only once in a run of the
# characters that it takes. So no text makes the search quadratic.
_WHOLE = regex.compile(
    rf"""(?:
    <(?i:unk|/?s)>

    # A web address. Punctuation belongs to it only if more of the address follows.
    | (?<!{_WORD}) (?i:https?://|ftp://|www\.(?={_WORD}))
      (?: (?!{_ENDING}) [.,;:!?'*]*+ (?:{_ADDRESS_PART}) )++

    # An elided word: the l' of l'eau, but not that of "two l's".
    | {_WORD_START} (?i:{_ELIDED}) (?!{_ENDING}) '(?={_WORD})
    # The same alone, unless the apostrophe may close a quotation: 'n', 'that is all'.
    | {_WORD_START} (?<!') (?!(?i:all|quest)') (?i:{_ELIDED}) '(?!{_WORD})

    # An e-mail address.
    | {_WORD_START} (?<!{_WORD}[.+%]|_) [{_WORD}_]++ (?:[.+%'\-][{_WORD}_]++){{0,9}}+
      @ (?:[{_WORD}\-]++\.){{1,9}} (?=\p{{L}}){_WORD}++

    # A hashtag or a mention. It has a letter, so #1 is not one.
    | (?<![{_WORD}_]) [\#@] [\d_]*+ \p{{L}} [\p{{L}}\p{{N}}{MARK}_]*+

    # A time.
    | (?<!{_WORD}|\d[.:]) \d\d? (?::(?![6-9])\d\d){{1,2}} (?!:?\d)
    )(?!{MARK})""",
    regex.VERBOSE | regex.VERSION1,
)
# Every match holds one of these, and Arrow finds the few such pieces far faster.
_HINT = (
    r"(?i)<(?:unk|/?s)>|[#@][^#@]|://|www\."
    r"|\pN:\pN\pN"
    rf"|(?:^|[^a-z])(?:{_ELIDED})'"
)


def whole_tokens(pieces: pa.LargeStringArray, offsets: Ints) -> tuple[Ints, Ints]:
    """Return where the tokens to keep whole, such as web addresses and times, start and end.

    The pieces' characters start at `offsets`.
    """
    rows = pc.indices_nonzero(pc.match_substring_regex(pieces, _HINT)).to_numpy().astype(int)
    matches = _WHOLE.finditer(" ".join(pieces.take(rows).to_pylist()), concurrent=False)
    edges = np.fromiter(chain.from_iterable(match.span() for match in matches), np.int64)
    searched = offsets_of(offsets[rows + 1] - offsets[rows] + 1)
    piece = searched.searchsorted(edges, "right") - 1
    edges += offsets[rows[piece]] - searched[piece]
    return edges[::2], edges[1::2]
