"""An estimator combines counts and smoothing into n-gram probabilities, for arrays of ids."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lm_core.base.arrays import Flags, Floats, Ints, sort_with_order
from lm_core.models.ngram.counting.counts import Counts
from lm_core.models.ngram.counting.tables import NOT_FOUND, History, NgramTable, Tally
from lm_core.models.ngram.method import Smoothing
from lm_core.models.ngram.recursion import Step, recurse
from lm_core.tokens import START, UNKNOWN, Vocabulary

EMPTY_HISTORY = np.array(0)
EVERYWHERE = slice(None)


class Evidence(NamedTuple):
    """Evidence is one order's counts for the tokens at `positions`, whose history it has seen."""

    positions: Ints | slice
    count: Ints  # type: ignore[assignment]
    history: History
    history_rows: Ints


class Estimator:
    def __init__(
        self, counts: Counts, order: int, smoothing: Smoothing, vocabulary: Vocabulary
    ) -> None:
        self.counts, self.order = counts, order
        self.smoothing, self.vocabulary = smoothing, vocabulary

    def table(self, order: int) -> NgramTable:
        return self.counts.tables[order - 1]

    def tally(self, order: int) -> Tally:
        """Return the counts, raw or continuation, that the smoothing uses at this order."""
        table = self.table(order)
        if self.smoothing.uses_continuation_counts and order < self.order:
            return table.continuation or table.raw
        return table.raw

    def history(self, order: int, rows: Ints) -> History:
        """Return the counts of the histories in these rows of the order below."""
        table, tally = self.table(order), self.tally(order)
        first, last = table.followers(rows)
        total, distinct = tally.between(first, last), last - first - table.uncounted
        if not self.smoothing.uses_continuation_counts:
            return History(order, total, distinct)
        once, twice, counts_of_counts = tally.small_counts
        small = once.between(first, last), twice.between(first, last)
        return History(order, total, distinct, *small, counts_of_counts)

    def orders_used(self, longest: int) -> range:
        """Return the orders that take a step in the recursion, for an n-gram of this length."""
        return range(1 if self.smoothing.interpolates else longest, longest + 1)

    def look_up(self, ids: Ints) -> list[Evidence]:
        """Return the counts behind each token of a stream, shortest history first.

        The row of an n-gram is the history of the next token, one order up. So in `<s> a b`, order
        2 finds (<s>, a) and (a, b), and order 3 finds (the row of `<s> a`, b). A position drops
        out at the first order that has not seen its history.
        """
        everywhere = self.smoothing.interpolates or self.order == 1
        unigrams = EVERYWHERE if everywhere else np.flatnonzero(ids == START)
        evidence = self._unigram_evidence(ids, unigrams)
        if self.order == 1:
            return evidence
        positions: Ints = np.flatnonzero(ids[1:] != START) + 1
        histories = ids.take(positions - 1)
        continues = np.append(ids[1:] != START, False)
        for order in range(2, self.order + 1):
            table = self.table(order)
            seen = np.flatnonzero(table.is_followed(histories))
            if not len(seen):
                break
            positions = positions.take(seen)
            # In the table's own order, every read below moves forward through memory.
            keys, by_key = sort_with_order(table.key(histories.take(seen), ids.take(positions)))
            positions, histories = positions.take(by_key), keys >> table.token_bits
            rows = table.find(keys)
            found = rows != NOT_FOUND
            used: Flags | slice = EVERYWHERE
            if not self.smoothing.interpolates and order < self.order:
                used = ids[positions - order + 1] == START  # the history can be no longer
            count = np.where(found, self.tally(order).at(rows), 0)[used]
            history = self.history(order, histories[used])
            evidence.append(Evidence(positions[used], count, history, histories[used]))
            going_on = np.flatnonzero(found & continues.take(positions))
            positions, histories = positions.take(going_on) + 1, rows.take(going_on)
        return evidence

    def floor(self, ids: Ints) -> Floats:
        """Return the uniform base of the recursion. UNKNOWN stands for all unknown tokens."""
        floor = self.smoothing.floor(self.vocabulary.size)
        return np.where(ids == UNKNOWN, floor * self.vocabulary.unknown_tokens, floor)

    def step(self, count: Ints, history: History, positions: Ints | slice = EVERYWHERE) -> Step:
        """Return the smoothing's own term and leftover (back-off weight) for these counts."""
        own = self.smoothing.own(count, history, self.vocabulary.size)
        return Step(positions, own, self.leftover(history))

    def leftover(self, history: History) -> Floats | float:
        return self.smoothing.leftover(history, self.vocabulary.size)

    def probabilities(self, ids: Ints, evidence: Iterable[Evidence]) -> Floats:
        """Return P(token | history) at each position. UNKNOWN stands for all unknown tokens."""
        probabilities = self.floor(ids)
        recurse(probabilities, (self.step(e.count, e.history, e.positions) for e in evidence))
        return probabilities

    def with_unigrams(self) -> Floats:
        """Return the probability of each id after the unigram step."""
        ids = self.table(1).keys
        return self.probabilities(ids, self._unigram_evidence(ids, EVERYWHERE))

    @cached_property
    def without_history(self) -> Floats:
        """Return the probability of each id before any history takes its step."""
        if self.smoothing.interpolates or self.order == 1:
            return self.with_unigrams()
        return self.floor(self.table(1).keys)

    def row_probabilities(self) -> Iterator[Floats]:
        """Yield, for each order, the probability of every row of its table."""
        probabilities = self.with_unigrams()
        yield probabilities
        suffixes: Ints = self.table(1).keys  # the row of each n-gram without its first token
        for order in range(2, self.order + 1):
            table, below = self.table(order), self.table(order - 1)
            tokens, histories = table.tokens(EVERYWHERE), table.histories(EVERYWHERE)
            suffixes = tokens if order == 2 else below.find(below.key(suffixes[histories], tokens))
            lower = probabilities[suffixes] if self.smoothing.interpolates else self.floor(tokens)
            step = self.step(self.tally(order).counts(), self.history(order, histories))
            probabilities = step.after(lower)
            yield probabilities

    def _unigram_evidence(self, ids: Ints, positions: Ints | slice) -> list[Evidence]:
        if not self.table(1).is_followed(EMPTY_HISTORY):
            return []
        count = self.tally(1).at(ids[positions])
        return [Evidence(positions, count, self.history(1, EMPTY_HISTORY), EMPTY_HISTORY)]
