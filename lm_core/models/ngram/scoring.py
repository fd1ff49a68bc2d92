"""Scoring a corpus: its counts are looked up once, and each smoothing is then arithmetic."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lm_core.base.arrays import Flags, Floats, Ints, batches, on_threads
from lm_core.base.cache import Cache, size_of
from lm_core.models.evaluation import Evaluation
from lm_core.models.ngram.counting.counts import stream_of
from lm_core.models.ngram.estimator import Estimator, Evidence
from lm_core.text.corpus import Corpus
from lm_core.tokens.stream import UNKNOWN, Stream

BATCH_TOKENS = 150_000
CACHED_CORPUS_BYTES = 1_000_000  # held-out texts up to this size keep their look-ups
lookups = Cache(max_bytes=200_000_000)


class Batch(NamedTuple):
    ids: Ints
    evidence: list[Evidence]


@dataclass(frozen=True)
class Encoded:
    """A corpus as its own stream of tokens, and as the ids that a model gives them."""

    stream: Stream
    ids: Ints
    scored: Flags
    text_starts: Ints  # among the scored tokens

    def batches(self) -> list[Ints]:
        starts = self.stream.starts
        return [self.ids[starts[a] : starts[b]] for a, b in batches(starts, BATCH_TOKENS)]

    def longest_order(self, order: int) -> Ints:
        """For each token, the length of the longest n-gram up to this order that ends there."""
        starts = self.stream.starts
        return np.minimum(np.arange(len(self.ids)) - starts[:-1].repeat(np.diff(starts)) + 1, order)

    @property
    def nbytes(self) -> int:
        return size_of((self.stream, self.ids, self.scored, self.text_starts))


def encode(model: Estimator, corpus: Corpus) -> Encoded:
    def compute() -> Encoded:
        counts = model.counts
        if corpus is counts.corpus:
            stream, ids = counts.stream, counts.known_or_unknown(counts.stream.ids[:-1])
        else:
            stream = stream_of(corpus, model.settings)
            ids = counts.known_or_unknown(counts.stream.translate(stream)).take(stream.ids[:-1])
        unscored = np.arange(len(stream.starts)) * (model.settings.markers != "both")
        return Encoded(stream, ids, model.is_scored(ids), stream.starts - unscored)

    if corpus.nbytes > CACHED_CORPUS_BYTES:
        return compute()
    return lookups.get((model.counts.identity, corpus.cache_key), compute)


def looked_up(model: Estimator, corpus: Corpus) -> list[Batch]:
    """The evidence for every token, shared by all methods that read the counts in the same way."""
    smoothing = model.smoothing
    reading = model.order, smoothing.interpolates, smoothing.uses_continuation_counts
    pieces = encode(model, corpus).batches()
    return lookups.get(
        (model.counts.identity, corpus.cache_key, reading),
        lambda: on_threads(lambda ids: Batch(ids, model.look_up(ids)), pieces),
    )


def evaluate(model: Estimator, corpus: Corpus) -> Evaluation:
    encoded = encode(model, corpus)

    def score(ids: Ints, evidence: list[Evidence] | None = None) -> Floats:
        return surprise(model.probabilities(ids, evidence)[model.is_scored(ids)])

    if corpus.nbytes > CACHED_CORPUS_BYTES:
        parts = on_threads(score, encoded.batches())
    else:
        parts = [score(*batch) for batch in looked_up(model, corpus)]
    return Evaluation(
        surprise=np.concatenate(parts),
        known=(encoded.ids != UNKNOWN)[encoded.scored],
        text_starts=encoded.text_starts,
        stream=encoded.stream,
        order=model.order,
    )


def surprise(probabilities: Floats) -> Floats:
    """-log2 P, in bits: infinite for a probability of 0."""
    with np.errstate(divide="ignore"):
        return 0.0 - np.log2(probabilities)
