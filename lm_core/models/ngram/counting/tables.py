"""Each order's counts are held in one sorted table, and together the tables form a trie."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lm_core.base.arrays import Ints, search

NOT_FOUND = -1


class History(NamedTuple):
    """Smoothing sees these counts of histories `h` of one order, with an array entry for each."""

    order: int
    total: Ints  # c(h): how often anything followed h
    distinct: Ints  # u(h): how many different tokens did
    # For Kneser-Ney alone:
    once: Ints | int = 0  # how many of those have the count 1
    twice: Ints | int = 0
    counts_of_counts: tuple[int, ...] = ()  # how many n-grams of the order have the count 1 to 4


@dataclass(frozen=True, eq=False)
class Tally:
    """A tally holds counts as prefix sums, so that the sum of any range is one subtraction."""

    running: Ints

    def at(self, rows: Ints) -> Ints:
        return self.running[1:].take(rows) - self.running.take(rows)

    def between(self, first: Ints, last: Ints) -> Ints:
        return self.running.take(last) - self.running.take(first)

    def counts(self, first: int = 0, last: int | None = None) -> Ints:
        running = self.running[first : None if last is None else last + 1]
        return running[1:] - running[:-1]

    @cached_property
    def small_counts(self) -> tuple[Tally, Tally, tuple[int, ...]]:
        """Return tallies of the counts that are 1 and 2, and how many are 1, 2, 3 and 4."""
        counts = self.counts()
        counts_of_counts = tuple(int(np.count_nonzero(counts == k)) for k in (1, 2, 3, 4))
        return tally_of(counts == 1), tally_of(counts == 2), counts_of_counts


def tally_of(counts: np.ndarray) -> Tally:
    running = np.zeros(len(counts) + 1, np.int32)
    running[1:] = counts
    return Tally(np.cumsum(running, out=running))


@dataclass(frozen=True, eq=False)
class NgramTable:
    """A table sorts one order's n-grams by their history's row one order down, then last token.

    The followers of the history in row `h` are the rows `first[h]` to `first[h + 1]`. A unigram's
    row is its token id, and the empty history is row 0. If a, b and c have the ids 0, 1 and 2, the
    bigrams of `a b a b c` are:

        keys    (0, b)  (1, a)  (1, c)
        raw     0 2 3 4     running totals of the counts 2, 1 and 1
        first   0 1 3 3     b's followers are rows 1 and 2, so c(b) = raw[3] - raw[1] = 2
    """

    order: int
    token_bits: int
    keys: Ints
    first: Ints
    raw: Tally
    continuation: Tally | None  # how many different tokens came before; None at the top order
    uncounted: int = 0  # unigram rows with no count: markers, and known tokens never seen

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def counted(self) -> int:
        return len(self.keys) - self.uncounted

    def tokens(self, rows: Ints | slice) -> Ints:
        return self.keys[rows] & ((1 << self.token_bits) - 1)

    def histories(self, rows: Ints | slice) -> Ints:
        return self.keys[rows] >> self.token_bits

    def followers(self, histories: Ints) -> tuple[Ints, Ints]:
        """Return the range of rows that follow each history."""
        return self.first.take(histories), self.first.take(histories + 1)

    def is_followed(self, histories: Ints) -> np.ndarray:
        """Say whether each history has any count. NOT_FOUND has none: its range runs backwards."""
        first, last = self.followers(histories)
        return last - first > self.uncounted

    def key(self, histories: Ints, tokens: Ints) -> Ints:
        """Return the key that rows are sorted by. It is negative for the history NOT_FOUND."""
        return np.left_shift(histories, self.token_bits, dtype=np.int64) | tokens

    def find(self, keys: Ints) -> Ints:
        """Return the row of each key, or NOT_FOUND."""
        if not len(self):
            return np.full(len(keys), NOT_FOUND)
        rows = search(self.keys, np.maximum(keys, 0))
        return np.where(self.keys.take(rows) == keys, rows, NOT_FOUND)

    @property
    def nbytes(self) -> int:
        small_counts = 2 * self.raw.running.nbytes
        tallies = self.raw.running.nbytes * (1 if self.continuation is None else 2)
        return self.keys.nbytes + self.first.nbytes + tallies + small_counts
