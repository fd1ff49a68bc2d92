r"""This module cuts text into the pieces that no merge crosses, the matches of GPT-2's pattern,

    's|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+

found here by comparing neighbouring characters, which makes no Python object for any of them.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import regex

from lm_core.base.arrays import Flags, Ints, batches
from lm_core.base.strings import (
    code_points,
    lowercased,
    offsets_and_bytes,
    opens_character,
    strings_at,
)
from lm_core.base.threads import Progress, no_progress, on_threads
from lm_core.tokens.character_kinds import kinds_of
from lm_core.tokens.tokenizer import Cut
from lm_core.tokens.whole_tokens import ENGLISH_ENDINGS

BATCH_BYTES = 2_000_000
_KINDS = (r"\s", r"\p{L}", r"\p{N}", "(?s:.)")
_SPACE, _LETTER, _NUMBER, _OTHER = range(len(_KINDS))


class CountedPieces(NamedTuple):
    distinct: pa.LargeStringArray
    counts: Ints  # how often each occurs


def cut_into_pieces(texts: pa.LargeStringArray) -> Cut:
    offsets, points = code_points(texts)
    starts = np.flatnonzero(_piece_starts(points, offsets))
    first_piece = starts.searchsorted(offsets)
    _, data = offsets_and_bytes(texts)
    if len(data) > len(points):  # from code points to UTF-8 bytes
        starts = np.append(np.flatnonzero(opens_character(data)), len(data))[starts]
    encoded = strings_at(starts, data).dictionary_encode()
    return Cut(encoded.dictionary, encoded.indices.to_numpy(), first_piece)


def counted_pieces(
    texts: pa.LargeStringArray, lowercase: bool, progress: Progress = no_progress
) -> CountedPieces:
    def count(rows: tuple[int, int]) -> CountedPieces:
        batch = texts[rows[0] : rows[1]]
        cut = cut_into_pieces(lowercased(batch) if lowercase else batch)
        return CountedPieces(cut.distinct, np.bincount(cut.codes))

    found = on_threads(count, batches(offsets_and_bytes(texts)[0], BATCH_BYTES), progress)
    merged = pa.concat_arrays([batch.distinct for batch in found]).dictionary_encode()
    counts = np.bincount(merged.indices.to_numpy(), np.concatenate([b.counts for b in found]))
    return CountedPieces(merged.dictionary, counts.astype(np.int64))


def _piece_starts(points: Ints, offsets: Ints) -> Flags:
    """Flag each character that starts a piece, and add a flag that is set for the end."""
    kinds = kinds_of(points, _kind)
    opens_text = np.zeros(len(points) + 1, bool)
    opens_text[offsets] = True
    starts = opens_text.copy()
    starts[1:-1] |= kinds[1:] != kinds[:-1]
    # White space gives up its last character, which joins what follows if it is a plain space.
    is_last_space = (kinds[:-1] == _SPACE) & (kinds[1:] != _SPACE) & ~opens_text[1:-1]
    starts[:-2] |= is_last_space
    starts[1:-1] &= ~(is_last_space & (points[:-1] == ord(" ")))
    apostrophes = np.flatnonzero(starts[:-1] & (points == ord("'")))
    for ending in ENGLISH_ENDINGS:
        at = apostrophes
        for step, letter in enumerate(ending, start=1):
            at = at[~opens_text[at + step]]
            at = at[points[at + step] == ord(letter)]
        starts[at + 1], starts[at + 1 + len(ending)] = False, True
    return starts


@cache
def _kind(point: int) -> int:
    return next(kind for kind, pattern in enumerate(_KINDS) if regex.match(pattern, chr(point)))
