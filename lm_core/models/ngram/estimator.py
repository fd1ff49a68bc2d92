"""Counts and smoothing together: the probabilities of a model, for arrays of token ids."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lm_core.base.arrays import Flags, Floats, Ints, sort_with_order
from lm_core.base.errors import VocabularySizeError
from lm_core.models.ngram.counting.counts import Counts
from lm_core.models.ngram.counting.tables import NOT_FOUND, History, NgramTable, Tally
from lm_core.models.ngram.settings import Settings
from lm_core.models.ngram.smoothing import Smoothing
from lm_core.tokens.stream import START, UNKNOWN

EMPTY_HISTORY = np.array(0)


class Evidence(NamedTuple):
    """What one order's counts say about the tokens at `positions`, whose history it has seen."""

    positions: Ints | slice
    count: Ints  # type: ignore[assignment]
    history: History
    history_rows: Ints


@dataclass(frozen=True, eq=False, repr=False)
class Estimator:
    counts: Counts
    settings: Settings

    def __post_init__(self) -> None:
        size, known = self.vocab_size, self.known_tokens
        if size < max(known, 1):
            raise VocabularySizeError(
                f"The vocabulary size N = {size:,} is too small for the {known:,} known tokens. "
                f"Raise N to {known + 1:,} or more, or choose the automatic size."
            )
        if size == known and self.counts.pooled_tokens:
            raise VocabularySizeError(
                f"N = K = {known:,} leaves no room for the pooled rare tokens. "
                f"Raise N to {known + 1:,} or more, or drop rare tokens instead of pooling them."
            )

    @property
    def order(self) -> int:
        return self.settings.order

    @property
    def smoothing(self) -> Smoothing:
        return self.settings.smoothing

    @property
    def known_tokens(self) -> int:
        """K: the tokens above the cut-off, and the markers that are scored."""
        return len(self.counts.known_ids)

    @cached_property
    def vocab_size(self) -> int:
        """N: the assumed size of the whole vocabulary, known and unknown."""
        cut = len(self.counts.stream.spellings) - len(self.table(1))
        match self.settings.vocab_size:
            case "auto":
                return self.known_tokens + cut + 1
            case None:
                return self.known_tokens + 1
            case "closed":
                return self.known_tokens
            case size:
                return int(size)

    @property
    def unknown_tokens(self) -> int:
        return self.vocab_size - self.known_tokens

    def table(self, order: int) -> NgramTable:
        return self.counts.tables[order - 1]

    def tally(self, order: int) -> Tally:
        """The counts that the smoothing uses at this order."""
        table = self.table(order)
        if self.smoothing.uses_continuation_counts and order < self.order:
            return table.continuation or table.raw
        return table.raw

    def history(self, order: int, rows: Ints) -> History:
        """The counts of the histories in these rows of the order below."""
        table, tally = self.table(order), self.tally(order)
        first, last = table.followers(rows)
        total, distinct = tally.between(first, last), last - first - table.uncounted
        if not self.smoothing.uses_continuation_counts:
            return History(order, total, distinct)
        once, twice, counts_of_counts = tally.small_counts
        small = once.between(first, last), twice.between(first, last)
        return History(order, total, distinct, *small, counts_of_counts)

    def ids_of(self, tokens: Sequence[str]) -> Ints:
        """The id of each token, or UNKNOWN."""
        if not tokens:
            return np.zeros(0, np.int64)
        encoded = pa.array(tokens, pa.large_string()).dictionary_encode()
        ids = self.counts.stream.ids_of(encoded.dictionary)[encoded.indices.to_numpy()]
        return self.counts.known_or_unknown(ids)

    def is_scored(self, ids: Ints) -> Flags:
        return np.ones(len(ids), bool) if self.settings.markers == "both" else ids != START

    def look_up(self, ids: Ints) -> list[Evidence]:
        """The counts behind each token of a stream, shortest history first."""
        everywhere = self.smoothing.interpolates or self.order == 1
        unigrams = slice(None) if everywhere else np.flatnonzero(ids == START)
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
            used: Flags | slice = slice(None)
            if not self.smoothing.interpolates and order < self.order:
                used = ids[positions - order + 1] == START  # the history can be no longer
            count = (self.tally(order).at(rows) * found)[used]
            history = self.history(order, histories[used])
            evidence.append(Evidence(positions[used], count, history, histories[used]))
            going_on = np.flatnonzero(found & continues.take(positions))
            positions, histories = positions.take(going_on) + 1, rows.take(going_on)
        return evidence

    def floor(self, ids: Ints) -> Floats:
        """The uniform start of the recursion. UNKNOWN stands for all N - K unknown tokens."""
        floor = self.smoothing.floor(self.vocab_size)
        return np.where(ids == UNKNOWN, floor * self.unknown_tokens, floor)

    def per_token(self, ids: Ints, probabilities: Floats) -> Floats:
        """Share the probability of UNKNOWN equally among the unknown tokens, in place."""
        if self.unknown_tokens > 1:
            probabilities[np.flatnonzero(ids == UNKNOWN)] /= self.unknown_tokens
        return probabilities

    def interpolate(self, ids: Ints, evidence: Iterable[Evidence]) -> Floats:
        """The recursion: one smoothing step for each order that has seen the history."""
        probabilities = self.floor(ids)
        for positions, count, history, _ in evidence:
            lower = probabilities[positions]
            probabilities[positions] = self.smoothing.step(count, history, self.vocab_size, lower)
        return probabilities

    def probabilities(self, ids: Ints, evidence: Iterable[Evidence] | None = None) -> Floats:
        """P(token | history) at each position of a stream."""
        found = self.look_up(ids) if evidence is None else evidence
        return self.per_token(ids, self.interpolate(ids, found))

    def with_unigrams(self) -> Floats:
        """The probability of each id after the unigram's step."""
        ids = self.table(1).keys
        return self.interpolate(ids, self._unigram_evidence(ids, slice(None)))

    @cached_property
    def without_history(self) -> Floats:
        """The probability of each id before any history takes its step."""
        if self.smoothing.interpolates or self.order == 1:
            return self.with_unigrams()
        return self.floor(self.table(1).keys)

    def _unigram_evidence(self, ids: Ints, positions: Ints | slice) -> list[Evidence]:
        if not self.table(1).is_followed(EMPTY_HISTORY):
            return []
        count = self.tally(1).at(ids[positions])
        return [Evidence(positions, count, self.history(1, EMPTY_HISTORY), EMPTY_HISTORY)]
