"""Raw counts and Kneser-Ney's continuation counts are both read off the sorted positions.

The occurrences of an n-gram stand together, so its raw count is the length of their run. Its
continuation count, which Kneser-Ney uses below the top order, is how many different tokens came
before it. In `a c`, `a c`, `b c`, the run of `c` has three positions. Two of them end the first
occurrence of a bigram, so the raw count of `c` is 3 and its continuation count is 2.
"""

import threading

import numpy as np

from lm_core.base.arrays import Ints, offsets_of
from lm_core.base.threads import Progress, on_threads
from lm_core.models.ngram.counting.sorting import Shard, sort_positions
from lm_core.models.ngram.counting.tables import NgramTable, Tally, tally_of
from lm_core.tokens import START

_NEVER = 255  # above every order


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
    """Build the tables of orders 1 to `order`, from a stream whose cut tokens are UNKNOWN."""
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
    continuations = {n: np.zeros(size[n] + 1, np.int32) for n in range(1, order)}

    unigrams_lock = threading.Lock()

    def fill(number: int) -> None:
        shard = shards[number]
        new_left_context = new_from.take(shard.positions)
        opening = np.flatnonzero(shard.opens_ngram(1))
        rows: Ints = ids.take(shard.positions.take(opening)).astype(np.int64)
        contexts = _sums((new_left_context <= 1) & (shard.reach > 0), opening)
        second_tokens = _sums(shard.opens_ngram(2), opening)
        with unigrams_lock:  # only a unigram can span several shards
            continuations[1][rows + 1] += contexts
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
                # At least 1: the token before may have been dropped.
                contexts = _sums(counted & (new_left_context <= n), opening)
                continuations[n][first + 1 : last + 1] = np.maximum(contexts, 1)

    on_threads(fill, range(len(shards)), lambda done: progress((1 + done) / 2))
    continuations[1][1:] = np.maximum(continuations[1][1:], unigram_counts > 0)
    continuations[1][START + 1] = unigram_counts[START]
    to_sum = [*followers.values(), *raw.values(), *continuations.values()]
    on_threads(lambda counts: np.cumsum(counts, out=counts), to_sum)
    tallies = {n: Tally(running) for n, running in continuations.items()}
    higher = (
        NgramTable(n, token_bits, keys[n], followers[n], Tally(raw[n]), tallies.get(n))
        for n in orders
    )
    return (unigram_table(unigram_counts, tallies[1]), *higher)


def _first_new_order(ids: Ints, shards: list[Shard]) -> Ints:
    """Return, for each position, the lowest order at which its n-gram has a new left context.

    It has one where the longer n-gram that starts a token earlier is the first of its kind.
    """
    new_from = np.zeros(len(ids), np.uint8)

    def fill(shard: Shard) -> None:
        new_from[1:][shard.positions] = np.where(shard.reach > 0, shard.shared, _NEVER)

    on_threads(fill, shards)
    new_from[ids == START] = 0  # n-grams that start with <s> keep their raw count
    return new_from


def _sums(flags: np.ndarray, opening: Ints) -> Ints:
    """Count the flags that are set from each opening position to the next."""
    running = tally_of(flags).running
    return np.diff(running.take(opening), append=running[-1:])
