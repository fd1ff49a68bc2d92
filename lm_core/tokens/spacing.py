"""Detokenising needs to know which tokens touch the one before. The training text teaches that.

Texts are given as in a stream, but without end markers: each opens with START, and one more closes
the last.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lm_core.base.arrays import Flags, Ints, batches, offsets_of, ranges, search
from lm_core.base.threads import on_threads
from lm_core.tokens.markers import START
from lm_core.tokens.stream import Stream

VOTING_TOKENS = 300_000  # habits show in this much text, however large the corpus is
HASHED_TOKENS = 64
_WEIGHTS = np.random.default_rng(0).integers(2**63, size=HASHED_TOKENS + 1)  # for hashing
_NO_SIGN = 2**63 - 1
_OPEN_AND_CLOSE = ('"', "'", "_", "*")

# A token's shape is the last of these that it matches. Any other is punctuation, and its own shape.
_SHAPES = {
    "word": r"[\pL\pN⁇]",
    "number": r"^\pN",
    "initial": r"^\pL$",
    "unspaced script": r"^[\p{Han}\p{Hiragana}\p{Katakana}ー]$",
    "ending": r"^'\pL",
    "elided": r"\pL'$",
}
_WORD, _NUMBER, _INITIAL, _UNSPACED, _ENDING, _ELIDED = range(-len(_SHAPES), 0)


class _Votes(NamedTuple):
    contexts: Ints  # hashed and sorted
    margins: Ints  # each one's gaps without a space, less those with one

    @classmethod
    def of(cls, contexts: Ints, glued: Flags) -> _Votes:
        seen, rows = np.unique(_hashed(contexts), return_inverse=True)
        return cls(seen, np.bincount(rows, np.where(glued, 1, -1)).astype(np.int32))

    def margin(self, contexts: Sequence[Ints] | Ints) -> Ints:
        """Return each context's votes for no space less those for one, or 0 if it is unseen."""
        hashes = _hashed(contexts)
        if not len(self.contexts):
            return np.zeros_like(hashes)
        nearest = search(self.contexts, hashes)
        return np.where(self.contexts[nearest] == hashes, self.margins[nearest], 0)


class _Habits(NamedTuple):
    votes: list[_Votes]  # for each of `_contexts`
    text_hashes: Ints  # sorted
    texts: Ints  # the training text that has each of them


def glued_as_in(training: Stream, glued: Flags, spellings: pa.Array, ids: Ints) -> Flags:
    """Say which tokens have no space before them.

    A text that repeats a training text is spaced like it. Elsewhere, similar gaps in training vote.
    """
    if "spacing" not in training.derived:
        training.derived["spacing"] = _learn(training, glued)
    habits = training.derived["spacing"]
    gaps, contexts = _contexts(spellings, ids)
    margins = np.zeros(len(gaps), np.int64)
    for votes, context in zip(habits.votes, contexts, strict=True):
        undecided = np.flatnonzero(margins == 0)
        margins[undecided] = votes.margin(context[:, undecided])
    # Two marks that never met touch if either usually touches a word on that side.
    undecided = np.flatnonzero(margins == 0)
    left, right = contexts[-1][:, undecided]
    word, by_side = np.full_like(left, _WORD), habits.votes[-1]
    margins[undecided] = np.maximum(by_side.margin((left, word)), by_side.margin((word, right)))
    found = np.zeros(len(ids), bool)
    found[gaps] = margins > 0
    positions, sources = _repeats(training, habits, ids)
    found[positions] = glued[sources]
    return found


def _learn(training: Stream, glued: Flags) -> _Habits:
    firsts, lengths = training.starts[:-1], training.text_lengths()
    spread = slice(None, None, len(training.ids) // VOTING_TOKENS + 1)
    taken = np.diff(offsets_of(lengths[spread] + 1).clip(max=2 * VOTING_TOKENS))
    positions = np.append(ranges(firsts[spread], taken), 0)
    gaps, contexts = _contexts(training.spellings, training.ids[positions])
    votes = [_Votes.of(context, glued[positions[gaps]]) for context in contexts]

    def hash_batch(rows: tuple[int, int]) -> Ints:
        return _text_hashes(training.ids, firsts[slice(*rows)], lengths[slice(*rows)])

    hashes = np.concatenate(on_threads(hash_batch, batches(training.starts, VOTING_TOKENS)))
    return _Habits(votes, *np.unique(hashes, return_index=True))


def _contexts(spellings: pa.Array, ids: Ints) -> tuple[Ints, list[Ints]]:
    """Return the tokens that might touch the one before, and their contexts, fullest first."""
    tokens, shapes = _tokens_and_shapes(spellings, ids)
    is_text, is_word = ids != START, shapes <= _INITIAL
    gaps = np.flatnonzero(is_text[:-1] & is_text[1:] & ~(is_word[:-1] & is_word[1:])) + 1
    around = gaps + np.arange(-2, 2)[:, None]  # two tokens on each side
    tokens, shapes = tokens[around], shapes[around]
    marks = np.where(shapes[1:3] <= _UNSPACED, _WORD, shapes[1:3])
    return gaps, [tokens, np.vstack((tokens[1:3], shapes[3])), shapes, shapes[1:3], marks]


def _tokens_and_shapes(spellings: pa.Array, ids: Ints) -> tuple[Ints, Ints]:
    """Number each token and its shape, telling a closing quotation mark from an opening one."""
    present = np.zeros(len(spellings), bool)
    present[ids] = True
    present[START] = False
    used = np.flatnonzero(present)
    distinct = spellings.take(used)
    shape_of = np.zeros(len(spellings), np.int64)
    shape_of[used] = 2 * used
    for shape, pattern in enumerate(_SHAPES.values(), _WORD):
        shape_of[used[np.asarray(pc.match_substring_regex(distinct, pattern))]] = shape
    tokens, shapes = 2 * ids.astype(np.int64), shape_of[ids]
    starts = np.flatnonzero(ids == START)
    for quote in used[np.asarray(pc.is_in(distinct, pa.array(_OPEN_AND_CLOSE)))]:
        at = np.flatnonzero(ids == quote)
        earlier = np.arange(len(at)) - at.searchsorted(starts[starts.searchsorted(at) - 1])
        tokens[at] = shapes[at] = 2 * quote + earlier % 2
    return tokens, shapes


def _repeats(training: Stream, habits: _Habits, ids: Ints) -> tuple[Ints, Ints]:
    """Return the positions in texts that repeat a training text, and their training positions."""
    starts = np.flatnonzero(ids == START)
    firsts, lengths = starts[:-1], np.diff(starts) - 1
    hashes = _text_hashes(ids, firsts, lengths)
    nearest = search(habits.text_hashes, hashes)
    rows = np.flatnonzero(habits.text_hashes[nearest] == hashes)
    positions = ranges(firsts[rows] + 1, lengths[rows])
    sources = ranges(training.starts[habits.texts[nearest[rows]]] + 1, lengths[rows])
    owners = rows.repeat(lengths[rows])
    same = ~np.isin(owners, owners[ids[positions] != training.ids.take(sources, mode="clip")])
    return positions[same], sources[same]


def _text_hashes(ids: Ints, firsts: Ints, lengths: Ints) -> Ints:
    """Hash each text's length and opening tokens."""
    hashed = lengths.clip(max=HASHED_TOKENS) + 1
    places = ranges(np.zeros_like(hashed), hashed)
    weighted = ids[firsts.repeat(hashed) + places] * _WEIGHTS[places]
    sums: Ints = np.add.reduceat(weighted, offsets_of(hashed)[:-1])
    return (sums + lengths) & _NO_SIGN


def _hashed(context: Sequence[Ints] | Ints) -> Ints:
    hashes: Ints = (_WEIGHTS[: len(context)] @ np.asarray(context)) & _NO_SIGN
    return hashes
