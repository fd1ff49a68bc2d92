"""An n-gram model is a `LanguageModel` whose probabilities come from smoothed counts."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, cast

import numpy as np

from lm_core.base.arrays import Floats, Ints, batches
from lm_core.base.threads import Progress, no_progress, on_threads
from lm_core.models import LanguageModel, SamplingParams
from lm_core.models.evaluation import surprisal
from lm_core.models.ngram.counting.counts import Counts, count
from lm_core.models.ngram.distribution import contexts_after, distribution_after
from lm_core.models.ngram.estimator import Estimator, Evidence
from lm_core.models.ngram.fast_sampler import FastSampler
from lm_core.models.ngram.method import Smoothing
from lm_core.models.ngram.options import Options
from lm_core.models.ngram.smoothing import (
    FALLBACK_DISCOUNTS,
    default_smoothing,
    estimated_discounts,
)
from lm_core.text.corpus import Corpus
from lm_core.tokens import Tokenizer, Vocabulary, training_stream
from lm_core.tokens.vocabulary import Encoded

BATCH_TOKENS = 150_000
SHORT_TEXT_BYTES = 1_000_000  # up to this size, a text's look-ups are kept for the next λ, k or d


class Batch(NamedTuple):
    ids: Ints
    evidence: list[Evidence]


def trained(
    corpus: Corpus,
    settings: Options,
    fitted: Tokenizer | None = None,
    progress: Progress = no_progress,
) -> Model:
    """Count a corpus. Give a `fitted` tokenizer to keep its tokens, and learn none from it."""
    counting, order = settings.counting, settings.order
    if fitted:
        counting = counting._replace(tokenizer=fitted)
    stream = training_stream(corpus, *counting.tokenizing, lambda done: progress(done / order))
    counts = count(
        corpus, stream, counting, order, lambda done: progress(1 - (1 - done) * (1 - 1 / order))
    )
    return Model(counts, settings)


@dataclass(frozen=True, eq=False, repr=False)
class Model(LanguageModel):
    """An n-gram model pairs counts with the settings that smooth them. It is immutable."""

    counts: Counts
    settings: Options

    def __post_init__(self) -> None:
        self.vocabulary.check_size(pooled=self.counts_unknown_tokens)

    @property
    def order(self) -> int:
        return self.settings.order

    @property
    def smoothing(self) -> Smoothing:
        return self.settings.smoothing

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return self.counts.vocabulary.sized(self.settings.vocab_size)

    @cached_property
    def estimator(self) -> Estimator:
        return Estimator(self.counts, self.order, self.smoothing, self.vocabulary)

    @property
    def cache_key(self) -> Hashable:
        return self.training.cache_key, self.settings, self.tokenizer

    @property
    def nbytes(self) -> int:
        return self.counts.nbytes

    @property
    def training(self) -> Corpus:
        return self.counts.corpus

    @property
    def context(self) -> int:
        return self.order - 1

    def with_settings(self, **changes: Any) -> Model:
        """Return a model with other settings, repeating only the work that they change."""
        settings, counts = self.settings.changed(**changes), self.counts
        counting, ours = settings.counting, self.settings.counting
        if counting == ours and settings.order <= len(counts.tables):
            return replace(self, settings=settings)
        return self.recounted(self.training, settings)

    def recounted(
        self, corpus: Corpus, settings: Options, fitted: Tokenizer | None = None
    ) -> Model:
        """Build each derived model that needs new counts. A subclass can override how."""
        counting = settings.counting
        if corpus is self.training and counting.tokenizing == self.settings.counting.tokenizing:
            return Model(count(corpus, self.counts.stream, counting, settings.order), settings)
        return trained(corpus, settings, fitted)

    def with_smoothing(self, smoothing: Smoothing | None) -> Model:
        """Return a model with another smoothing method, which shares these counts."""
        chosen = default_smoothing(self.order) if smoothing is None else smoothing
        return self.with_settings(smoothing=chosen)

    def with_order(self, order: int) -> Model:
        """Return a model of another order. It shares these counts if they go that high."""
        return self.with_settings(order=order)

    def with_vocab_size(self, size: int) -> Model:
        return self if self.tokenizer.is_closed else self.with_settings(vocab_size=size)

    def with_less_text(self, part: Corpus, same_tokens: bool = False) -> Model:
        """Train on a part of the training text. The automatic V would shrink, so it is kept.

        Merges are learnt again from the part, unless perplexities must compare: `same_tokens`.
        """
        sized = (
            self.with_vocab_size(self.vocab_size) if self.settings.vocab_size == "auto" else self
        )
        return self.recounted(part, sized.settings, self.tokenizer if same_tokens else None)

    def next_probabilities(self, history: Ints) -> Floats:
        if not len(history):
            return self.estimator.with_unigrams()
        context = [int(rows[0]) for rows in contexts_after(self.estimator, history)]
        return distribution_after(self.estimator, context).of_all(self.estimator)

    def probabilities(self, ids: Ints, evidence: list[Evidence] | None = None) -> Floats:
        found = self.estimator.look_up(ids) if evidence is None else evidence
        return self.vocabulary.per_token(ids, self.estimator.probabilities(ids, found))

    def encode(self, corpus: Corpus) -> Encoded:
        stream = self.counts.stream if corpus is self.training else None
        return self.kept(corpus, "ids", lambda: self.vocabulary.encode(corpus, stream))

    def kept[Value](self, text: Corpus, what: Hashable, find: Callable[[], Value]) -> Value:
        """Return `find()`. The counts keep it while this short text is the last one scored."""
        if text.nbytes > SHORT_TEXT_BYTES:
            return find()
        recent = self.counts.recent
        if (of_text := recent.get(text.cache_key)) is None:
            recent.clear()
            of_text = recent[text.cache_key] = {}
        if what not in of_text:
            of_text[what] = find()
        return cast("Value", of_text[what])

    def surprisals(self, texts: Encoded) -> Floats:
        def score(ids: Ints, evidence: list[Evidence] | None = None) -> Floats:
            return surprisal(self.probabilities(ids, evidence)[self.vocabulary.is_scored(ids)])

        if texts.corpus.nbytes > SHORT_TEXT_BYTES:
            return np.concatenate(on_threads(score, _in_batches(texts)))
        return np.concatenate([score(*batch) for batch in self.looked_up(texts)])

    def looked_up(self, texts: Encoded) -> list[Batch]:
        """Return every token's counts. They are kept for a short text, to try another λ, k or d."""

        def look_up() -> list[Batch]:
            estimator = self.estimator
            return on_threads(lambda ids: Batch(ids, estimator.look_up(ids)), _in_batches(texts))

        reading = self.order, self.smoothing.interpolates, self.smoothing.uses_continuation_counts
        return self.kept(texts.corpus, reading, look_up)

    def sampler(self, sampling_params: SamplingParams, unknown: bool, seed: int) -> FastSampler:
        return FastSampler(self, self.estimator, sampling_params, unknown, seed)

    def token_facts(self, ids: Ints) -> dict[str, Any]:
        """Return `matched_order`, the length of the longest counted n-gram used at each token."""
        matched = np.zeros(len(ids), np.int64)
        for positions, counts, history, _ in self.estimator.look_up(ids):
            matched[positions] = np.where(counts > 0, history.order, matched[positions])
        return {"matched_order": matched}

    def describe(self) -> str:
        return self.settings.describe()

    def facts(self) -> dict[str, object]:
        return {"cut-off": self.settings.cutoff, "n-grams": self.ngrams}

    @property
    def notes(self) -> list[str]:
        of_tokens = self.tokenizer.notes(self.settings.unfitted_tokenizer)
        return [*of_tokens, *self._size_notes(), *self._discount_notes()]

    def _size_notes(self) -> list[str]:
        asked = self.settings.vocab_size
        if not isinstance(asked, int) or asked == self.vocab_size:
            return []
        return [
            f"V is {self.vocab_size:,}, not {asked:,}, since no token is unknown to this tokenizer."
        ]

    def _discount_notes(self) -> list[str]:
        if not self.smoothing.uses_continuation_counts:
            return []
        orders = [
            str(order)
            for order in range(1, self.order + 1)
            if estimated_discounts(self.estimator.tally(order).small_counts[2]) is None
        ]
        fallback = "{:g}, {:g} and {:g}".format(*FALLBACK_DISCOUNTS)
        note = (
            f"The counts of order {', '.join(orders)} are too few or too uneven to estimate "
            f"Kneser-Ney discounts from, so the standard {fallback} are used there."
        )
        return [note] if orders else []

    @property
    def counts_unknown_tokens(self) -> bool:
        """Say whether any token that the cut-off removed was pooled as UNKNOWN."""
        return self.counts.pooled_tokens > 0

    @property
    def ngrams(self) -> int:
        """Count the model's distinct n-grams, up to its order."""
        return sum(table.counted for table in self.counts.tables[: self.order])

    def __repr__(self) -> str:
        return f"Model({self.settings.describe()}, known={self.known_tokens}, V={self.vocab_size})"


def _in_batches(texts: Encoded) -> list[Ints]:
    starts = texts.stream.starts
    return [texts.ids[starts[a] : starts[b]] for a, b in batches(starts, BATCH_TOKENS)]
