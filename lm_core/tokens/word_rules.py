"""This module applies the rules of the `words` tokenizer by comparing neighbouring characters."""

import numpy as np
import pyarrow as pa

from lm_core.base.arrays import Flags, Ints, ranges
from lm_core.base.strings import code_points, offsets_and_bytes, opens_character, strings_at
from lm_core.tokens.character_kinds import KIND, kinds_of
from lm_core.tokens.whole_tokens import ENGLISH_ENDINGS, whole_tokens

ZERO_WIDTH_JOINER = 0x200D


def cut_into_words(pieces: pa.LargeStringArray) -> tuple[pa.LargeStringArray, Ints]:
    """Return the tokens of strings without white space, and where each string's tokens start."""
    piece_offsets, points = code_points(pieces)
    firsts, lasts = whole_tokens(pieces, piece_offsets)
    # Spaces around each piece and each whole token keep the rules from seeing its neighbours.
    spaced = np.insert(points, np.concatenate((piece_offsets, firsts, lasts)), ord(" "))
    is_start = _token_starts(spaced)[spaced != ord(" ")]
    is_start[ranges(firsts + 1, lasts - firsts - 1)] = False
    starts = np.flatnonzero(is_start)
    first_token = np.searchsorted(starts, piece_offsets)
    _, data = offsets_and_bytes(pieces)
    if len(data) > len(points):
        starts = np.flatnonzero(opens_character(data))[starts]  # from code points to UTF-8 bytes
    return strings_at(np.append(starts, len(data)), data), first_token


def _token_starts(points: Ints) -> Flags:
    kinds = kinds_of(points)
    selector = kinds == KIND["emoji_selector"]
    mark = selector | (kinds == KIND["mark"])
    kinds[_after(selector) & ~mark] = KIND["picture"]  # the digit of a keycap, for one
    kinds[mark] = KIND["letter"]
    # A mark belongs to the character that it sits on, so the rules look past it.
    base = ~mark | _before(points == ord(" "))
    kinds, joined = kinds[base], _before(points == ZERO_WIDTH_JOINER)[base]
    starts = np.zeros(len(points), bool)
    starts[base] = ~(_continues_word(kinds, points[base]) | _continues_emoji(kinds, joined))
    return starts


def _continues_word(kinds: Ints, points: Ints) -> Flags:
    digit, hebrew = kinds == KIND["digit"], kinds == KIND["hebrew"]
    hebrew |= (kinds == KIND["geresh"]) & _before(hebrew)
    word = digit | hebrew | (kinds == KIND["letter"])
    apostrophe = kinds == KIND["apostrophe"]
    inner = (apostrophe | (kinds == KIND["hyphen"])) & _before(word) & _after(word)
    inner |= (kinds == KIND["point"]) & _before(digit) & _after(digit)
    inner |= (kinds == KIND["gershayim"]) & _before(hebrew) & _after(hebrew)
    ending = _endings(np.flatnonzero(apostrophe), points, word, inner)
    return np.asarray((word & _before(word | inner | ending)) | (inner & ~ending))


def _endings(apostrophes: Ints, points: Ints, word: Flags, inner: Flags) -> Flags:
    """Flag the apostrophes that start an English ending, such as 'll, at the end of a word."""
    letters = [points.take(apostrophes + step, mode="clip") | 0x20 for step in (1, 2)]
    lengths = np.zeros(len(apostrophes), np.int64)
    for spelling in ENGLISH_ENDINGS:
        matches = [at == ord(letter) for at, letter in zip(letters, spelling, strict=False)]
        lengths[np.all(matches, axis=0)] = len(spelling)
    ends = apostrophes + 1 + lengths
    spelt = (lengths > 0) & ~word[ends]
    starts, ends = apostrophes[spelt], ends[spelt]
    # The word may go on, as in bull's-eye. In a chain such as I'd've, the last ending decides.
    chain_ends = ends[ends != np.append(starts[1:], -1)]
    deciding = chain_ends[np.searchsorted(chain_ends, ends)]
    ending = np.zeros(len(points), bool)
    ending[starts] = ~inner[deciding]
    return ending


def _continues_emoji(kinds: Ints, after_joiner: Flags) -> Flags:
    picture, skin_tone = kinds == KIND["picture"], kinds == KIND["skin_tone"]
    continues: Flags = (skin_tone | (picture & after_joiner)) & _before(picture | skin_tone)
    halves = np.flatnonzero(kinds == KIND["flag_half"])
    run_start = np.maximum.accumulate(np.where(np.diff(halves, prepend=-2) > 1, halves, 0))
    continues[halves] = (halves - run_start) % 2 == 1
    return continues


def _before(flags: Flags) -> Flags:
    """Say whether the flag holds for the previous character."""
    return np.concatenate(([False], flags[:-1]))


def _after(flags: Flags) -> Flags:
    """Say whether the flag holds for the next character."""
    return np.concatenate((flags[1:], [False]))
