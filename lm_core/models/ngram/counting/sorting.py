"""A stream's positions are sorted by the tokens that start there, as in a suffix array.

After this, the occurrences of any n-gram stand together, at every order at once. In `a b a b c`:

    position   starts with   tokens shared with the line above
    0          a b a         0
    2          a b c         2
    1          b a b         0
    3          b c           1
    4          c             0

A line that shares fewer than n tokens opens a new n-gram. So `a b` occurs twice, and `b a` once.
"""

from dataclasses import dataclass

import numpy as np

from lm_core.base.arrays import Ints, offsets_of, sort_with_order
from lm_core.base.threads import Progress, on_threads
from lm_core.tokens import END, START, UNKNOWN

SHARD_SIZE = 100_000  # positions whose working arrays fit in the processor's cache
BLOCK_SIZE = 500_000
MAX_PAIRS = 1 << 24


@dataclass(frozen=True)
class Shard:
    """A shard is a stretch of the sorted positions. Only a unigram can span two shards."""

    positions: Ints
    reach: Ints  # the length of the longest countable n-gram that starts at the position
    shared: Ints  # how many leading tokens it has in common with the position sorted before it

    def opens_ngram(self, order: int) -> np.ndarray:
        """Say which positions are the first occurrence of an n-gram of this order."""
        return (self.shared < order) & (self.reach >= order)


def sort_positions(ids: Ints, order: int, pooled: bool, progress: Progress) -> list[Shard]:
    # An n-gram stops at the next START, and at UNKNOWN unless rare tokens are pooled.
    lowest_follower = UNKNOWN if pooled else END
    return on_threads(
        lambda pieces: _sort_shard(np.concatenate(pieces), ids, order, lowest_follower),
        _deal_into_shards(ids),
        progress,
    )


def _deal_into_shards(ids: Ints) -> list[tuple[Ints, ...]]:
    """Return each shard's positions, in pieces. A shard covers a range of opening tokens."""
    size, end = int(ids.max()) + 1, len(ids) - 1
    # One letter can be a tenth of a text, so a small vocabulary is dealt by pairs of tokens.
    by_pairs = size**2 <= min(MAX_PAIRS, 8 * end) and end > SHARD_SIZE

    def openings(first: int, last: int, step: int = 1) -> Ints:
        tokens = ids[first:last:step].astype(np.int64)
        return tokens * size + ids[first + 1 : last + 1 : step] if by_pairs else tokens

    step = 1 + end // BLOCK_SIZE  # a sample tells well enough where to cut
    sampled = np.bincount(openings(0, end, step), minlength=size**2 if by_pairs else size)
    shard_of = (offsets_of(sampled)[:-1] * step // SHARD_SIZE).astype(np.uint16)

    def deal(first: int) -> list[Ints]:
        shards = shard_of.take(openings(first, min(first + BLOCK_SIZE, end)))
        positions = (first + np.argsort(shards, kind="stable")).astype(np.int32)
        return list(
            np.split(positions, np.bincount(shards, minlength=int(shard_of[-1]) + 1).cumsum())
        )

    dealt = zip(*on_threads(deal, range(0, end, BLOCK_SIZE)), strict=True)
    return [pieces for pieces in dealt if any(map(len, pieces))]


def _sort_shard(positions: Ints, ids: Ints, order: int, lowest_follower: int) -> Shard:
    """Sort a shard's positions, breaking ties one token further at a time."""
    # The stream is read once, in text order. Everything after that stays within the shard.
    columns = [ids.take(positions + place, mode="clip") for place in range(order)]
    countable = (columns[0] >= lowest_follower) | (columns[0] == START)
    reach = countable.astype(np.uint8)
    for tokens in columns[1:]:
        countable &= tokens >= lowest_follower
        reach += countable

    shared = np.zeros(len(positions), np.uint8)
    keys, ranking = sort_with_order(columns[0])
    tied: Ints = np.arange(len(positions))  # the places in the ranking that are not yet settled
    tied_rows = ranking
    for length in range(1, order + 1):
        same = np.zeros(len(tied) + 1, bool)
        np.equal(keys[1:], keys[:-1], out=same[1:-1])
        shared[tied] += same[:-1]
        if length == order:
            break
        still_tied = np.flatnonzero((same[:-1] | same[1:]) & (reach.take(tied_rows) >= length))
        tied, tied_rows = tied.take(still_tied), tied_rows.take(still_tied)
        next_tokens = columns[length].take(tied_rows)
        token_bits = int(next_tokens.max(initial=0)).bit_length()
        groups = np.cumsum(~same.take(still_tied))
        keys, new_order = sort_with_order((groups << token_bits) | next_tokens)
        ranking[tied] = tied_rows = tied_rows.take(new_order)
    return Shard(positions.take(ranking), reach.take(ranking), shared)
