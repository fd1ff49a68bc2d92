"""Sorting the positions of a stream by the tokens that start there.

After this, the occurrences of any n-gram stand together, at every order at once.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lm_core.arrays import Ints, Progress, batches, offsets_of, on_threads, sort_with_order
from lm_core.tokens.stream import END, START, UNKNOWN

SHARD_SIZE = 100_000  # positions whose working arrays fit in the processor's cache


@dataclass(frozen=True)
class Shard:
    """The sorted positions of a range of first tokens. No n-gram is in two shards."""

    positions: Ints
    reach: Ints  # the length of the longest countable n-gram that starts at the position
    shared: Ints  # how many leading tokens it has in common with the position sorted before it

    def opens_ngram(self, order: int) -> np.ndarray:
        """Which positions are the first occurrence of an n-gram of this order."""
        return (self.shared < order) & (self.reach >= order)


def sort_positions(ids: Ints, order: int, pooled: bool, progress: Progress) -> list[Shard]:
    # An n-gram stops at the next START, and at UNKNOWN unless rare tokens are pooled.
    lowest_follower = UNKNOWN if pooled else END
    by_token = sort_with_order(ids[:-1])[1].astype(np.int32)
    token_offsets = offsets_of(np.bincount(ids[:-1]))
    cuts = [token_offsets[first] for first, _ in batches(token_offsets, SHARD_SIZE)]
    pieces = [by_token[first:last] for first, last in pairwise([*cuts, len(by_token)])]
    return on_threads(
        lambda positions: _sort_shard(positions, ids, order, lowest_follower),
        [piece for piece in pieces if len(piece)],
        progress,
    )


def _sort_shard(positions: Ints, ids: Ints, order: int, lowest_follower: int) -> Shard:
    """Break the ties between positions one token further at a time."""
    shared = np.zeros(len(positions), np.uint8)
    keys: Ints = ids.take(positions)
    countable = (keys >= lowest_follower) | (keys == START)
    reach = countable.astype(np.uint8)
    tied: Ints = np.arange(len(positions))
    for length in range(1, order + 1):
        same = np.zeros(len(tied) + 1, bool)
        np.equal(keys[1:], keys[:-1], out=same[1:-1])
        shared[tied] += same[:-1]
        if length == order:
            break
        still_tied = np.flatnonzero((same[:-1] | same[1:]) & countable)
        tied = tied.take(still_tied)
        tied_positions = positions.take(tied)
        next_tokens = ids[length:].take(tied_positions)
        token_bits = int(next_tokens.max(initial=0)).bit_length()
        groups = np.cumsum(~same.take(still_tied))
        keys, new_order = sort_with_order((groups << token_bits) | next_tokens)
        positions[tied] = tied_positions.take(new_order)
        countable = next_tokens.take(new_order) >= lowest_follower

    countable = reach > 0
    for length in range(1, order):
        countable &= ids.take(positions + length, mode="clip") >= lowest_follower
        reach += countable
    return Shard(positions, reach, shared)
