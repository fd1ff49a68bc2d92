"""Byte-pair encoding learns by joining the commonest pair of adjacent tokens, again and again.

Say the text has the piece `hug` 3 times, `pug` twice and `hut` once.

    the tokens so far        the pairs and their counts         the merge
    h u g   p u g   h u t    u g 5   h u 4   p u 2   u t 1      u + g
    h ug    p ug    h u t    h ug 3   p ug 2   h u 1   u t 1    h + ug
    hug     p ug    h u t    p ug 2   h u 1   u t 1             p + ug
    hug     pug     h u t    h u 1   u t 1                      none, as no pair occurs twice

Every occurrence counts, so `a a a` has the pair `a a` twice. Of equally common pairs, the one whose
left token has the lowest number wins, and then the one whose right token has. Bytes are numbered by
their value, and merged tokens come after them in the order learnt.

Nothing is counted from scratch after a merge. The only new pairs are those with the new token, and
all other counts can only fall. So a pair waits in a queue under the count that it last had, and is
counted again when it reaches the front. If that count still holds, no other pair can beat it.
"""

from collections.abc import Iterator
from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from lm_core.base.arrays import Ints, sort_with_order
from lm_core.base.strings import offsets_and_bytes
from lm_core.tokens.bpe.chain import BYTES, GAP, WIDTH, Chain
from lm_core.tokens.bpe.pieces import CountedPieces

LEAST_COUNT = 2


class Merge(NamedTuple):
    left: int
    right: int
    occurrences: int  # of the pair, when it won


def learn(pieces: CountedPieces) -> Iterator[Merge]:
    """Yield the merges in order, for as long as some pair occurs twice."""
    chain = Chain(pieces.distinct)
    # Each distinct piece is in the chain once, so a place stands for all of its occurrences.
    weights = pieces.counts.repeat(np.diff(offsets_and_bytes(pieces.distinct)[0]) + 1)
    queue: list[tuple[int, int, Ints]] = []  # minus the count, the pair, and its places

    def enqueue(places: Ints) -> None:
        for pair, count, own_places in repeated_pairs(chain.pairs_at(places), places, weights):
            heappush(queue, (-count, pair, own_places))

    enqueue(chain.places())
    new_token = BYTES
    while queue:
        last_count, pair, places = heappop(queue)
        places = places[chain.pairs_at(places) == pair]
        count = int(weights[places].sum())
        if count == -last_count:
            left, right = divmod(pair, WIDTH)
            yield Merge(left, right, count)
            if left == right:
                places = chain.without_overlaps(places)
            enqueue(chain.join(places, new_token))
            new_token += 1
        elif count >= LEAST_COUNT:
            heappush(queue, (-count, pair, places))


def repeated_pairs(pairs: Ints, places: Ints, weights: Ints) -> Iterator[tuple[int, int, Ints]]:
    """Yield each pair that occurs often enough to be merged, with its count and its places."""
    pairs, order = sort_with_order(pairs)
    places = places[order]
    firsts = np.concatenate(([True], pairs[1:] != pairs[:-1])).nonzero()[0]
    counts = np.add.reduceat(weights[places], firsts).tolist()
    edges = [*firsts.tolist(), len(places)]
    for pair, count, first, last in zip(
        pairs[firsts].tolist(), counts, edges, edges[1:], strict=False
    ):
        if count >= LEAST_COUNT and GAP not in divmod(pair, WIDTH):
            yield pair, count, places[first:last]
