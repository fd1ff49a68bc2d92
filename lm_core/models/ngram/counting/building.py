"""Reading the count tables off the sorted positions."""

import threading

import numpy as np

from lm_core.base.arrays import Ints, Progress, offsets_of, on_threads
from lm_core.models.ngram.counting.sorting import Shard, sort_positions
from lm_core.models.ngram.counting.tables import NgramTable, Tally, tally_of
from lm_core.tokens.stream import START

_NEVER = 255


def unigram_table(counts: Ints, continuation: Tally | None = None) -> NgramTable:
    size = len(counts)
    return NgramTable(
        order=1,
        token_bits=size.bit_length(),
        keys=np.arange(size),
        first=np.array([0, size], np.int32),
        raw=tally_of(counts),
        continuation=continuation,
        uncounted=size - int(np.count_nonzero(counts)),
    )


def build_tables(
    ids: Ints, unigram_counts: Ints, order: int, pooled: bool, progress: Progress
) -> tuple[NgramTable, ...]:
    """The tables of orders 1 to `order`, for a stream whose cut tokens are UNKNOWN."""
    shards = sort_positions(ids, order, pooled, lambda done: progress(done / 2))
    new_from = _first_new_order(ids, shards)
    orders = range(2, order + 1)
    # first_rows[n][s] is the row at which shard s starts in the table of order n.
    first_rows = {
        n: offsets_of([int(np.count_nonzero(shard.opens_ngram(n))) for shard in shards])
        for n in orders
    }
    size = {1: len(unigram_counts)} | {n: int(first_rows[n][-1]) for n in orders}
    token_bits = size[1].bit_length()
    keys = {n: np.empty(size[n], np.int64) for n in orders}
    # These three are filled with plain counts, after a leading 0, and then summed in place.
    followers = {n: np.zeros(size[n - 1] + 1, np.int32) for n in orders}
    raw = {n: np.zeros(size[n] + 1, np.int32) for n in orders}
    preceding = {n: np.zeros(size[n] + 1, np.int32) for n in range(1, order)}

    unigrams_lock = threading.Lock()

    def fill(number: int) -> None:
        shard = shards[number]
        new_left_context = new_from.take(shard.positions)
        opening = np.flatnonzero(shard.opens_ngram(1))
        rows: Ints = ids.take(shard.positions.take(opening)).astype(np.int64)
        contexts = _sums((new_left_context <= 1) & (shard.reach > 0), opening)
        second_tokens = _sums(shard.opens_ngram(2), opening)
        with unigrams_lock:  # only a unigram can span several shards
            preceding[1][rows + 1] += contexts
            followers[2][rows + 1] += second_tokens
        for n in orders:
            opens = shard.opens_ngram(n)
            histories, history_opening = rows, opening
            opening = np.flatnonzero(opens)
            first, last = first_rows[n][number : number + 2]
            rows = np.arange(first, last)
            follower_counts = _sums(opens, history_opening)
            if n > 2:
                followers[n][histories + 1] = follower_counts
            tokens = ids[n - 1 :].take(shard.positions.take(opening))
            keys[n][first:last] = np.repeat(histories << token_bits, follower_counts) | tokens
            counted = shard.reach >= n
            raw[n][first + 1 : last + 1] = _sums(counted, opening)
            if n < order:
                contexts = _sums(counted & (new_left_context <= n), opening)
                preceding[n][first + 1 : last + 1] = np.maximum(contexts, 1)

    on_threads(fill, range(len(shards)), lambda done: progress((1 + done) / 2))
    preceding[1][1:] = np.maximum(preceding[1][1:], unigram_counts > 0)
    preceding[1][START + 1] = unigram_counts[START]
    to_sum = [*followers.values(), *raw.values(), *preceding.values()]
    on_threads(lambda counts: np.cumsum(counts, out=counts), to_sum)
    continuation = {n: Tally(running) for n, running in preceding.items()}
    higher = (
        NgramTable(n, token_bits, keys[n], followers[n], Tally(raw[n]), continuation.get(n))
        for n in orders
    )
    return (unigram_table(unigram_counts, continuation[1]), *higher)


def _first_new_order(ids: Ints, shards: list[Shard]) -> Ints:
    """For each position, the lowest order at which its n-gram counts as having a new left context.

    It has one where the longer n-gram that starts a token earlier is the first of its kind.
    """
    new_from = np.zeros(len(ids), np.uint8)

    def fill(shard: Shard) -> None:
        new_from[1:][shard.positions] = np.where(shard.reach > 0, shard.shared, _NEVER)

    on_threads(fill, shards)
    new_from[ids == START] = 0  # n-grams that start with <s> keep their raw count
    return new_from


def _sums(flags: np.ndarray, opening: Ints) -> Ints:
    """How many flags are set from each opening position to the next."""
    running = tally_of(flags).running
    return np.diff(running.take(opening), append=running[-1:])
