"""Training a model, and everything that one can ask of it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from lm_core.base.arrays import Ints, Progress, no_progress
from lm_core.base.errors import CorpusError, check_number, check_text
from lm_core.models.evaluation import Evaluation
from lm_core.models.ngram import scoring
from lm_core.models.ngram.counting.counts import count, stream_of
from lm_core.models.ngram.distribution import Shaping, contexts_after, distribution_after
from lm_core.models.ngram.estimator import Estimator
from lm_core.models.ngram.fast_sampler import Drawer
from lm_core.models.ngram.sampling import Sample, generate
from lm_core.models.ngram.settings import Settings, VocabSize, default_smoothing
from lm_core.models.ngram.smoothing import FALLBACK_DISCOUNTS, Smoothing, estimated_discounts
from lm_core.text.corpus import Corpus
from lm_core.text.reading import without_markers
from lm_core.tokens.stream import FIRST_TOKEN, UNKNOWN, tokenize_fragment

Texts = Corpus | Iterable[str]


def train(
    corpus: Texts,
    tokenizer: str = "words",
    lowercase: bool = False,
    order: int = 1,
    smoothing: Smoothing | None = None,
    cutoff: int = 0,
    rare: str = "drop",
    vocab_size: VocabSize = "auto",
    markers: str = "end",
    progress: Progress = no_progress,
) -> Model:
    """Count the corpus and smooth the counts. `progress` is told the share that is done."""
    smoothing = default_smoothing(order) if smoothing is None else smoothing
    settings = Settings(tokenizer, lowercase, order, smoothing, cutoff, rare, vocab_size, markers)
    return train_with(as_corpus(corpus), settings, progress)


def train_with(corpus: Corpus, settings: Settings, progress: Progress = no_progress) -> Model:
    stream = stream_of(corpus, settings, lambda done: progress(done / settings.order))
    counts = count(
        corpus, stream, settings, lambda done: progress(1 - (1 - done) * (1 - 1 / settings.order))
    )
    return Model(counts, settings)


def as_corpus(texts: Texts) -> Corpus:
    return texts if isinstance(texts, Corpus) else Corpus.from_texts(texts)


class Model(Estimator):
    """An immutable n-gram model."""

    def with_settings(self, **changes: Any) -> Model:
        """A model with other settings, which repeats only the work that they change."""
        settings, counts = self.settings.changed(**changes), self.counts
        if settings.tokenizing != self.settings.tokenizing:
            return train_with(counts.corpus, settings)
        if not self.has_counts_for(settings):
            counts = count(counts.corpus, counts.stream, settings)
        return Model(counts, settings)

    def has_counts_for(self, settings: Settings) -> bool:
        same_counting = settings.counting == self.settings.counting
        return same_counting and settings.order <= len(self.counts.tables)

    def with_smoothing(self, smoothing: Smoothing | None) -> Model:
        """Shares the counts."""
        chosen = default_smoothing(self.order) if smoothing is None else smoothing
        return self.with_settings(smoothing=chosen)

    def with_order(self, order: int) -> Model:
        """Shares the counts, unless the order is higher than any that was counted."""
        return self.with_settings(order=order)

    def evaluate(self, corpus: Texts) -> Evaluation:
        return scoring.evaluate(self, as_corpus(corpus))

    def explain(self, text: str) -> pd.DataFrame:
        """A row per scored token: its probability, its surprise in bits, and what was counted."""
        encoded = scoring.encode(self, self.typed([text]))
        evidence = self.look_up(encoded.ids)
        probabilities = self.probabilities(encoded.ids, evidence)
        matched = np.zeros(len(encoded.ids), np.int64)
        for positions, counts, history, _ in evidence:
            matched[positions] = np.where(counts > 0, history.order, matched[positions])
        own_ids, scored = encoded.stream.ids[:-1][encoded.scored], encoded.scored
        columns = {
            "token": encoded.stream.spellings.take(own_ids).to_pandas(),
            "probability": probabilities[scored],
            "surprise": scoring.surprise(probabilities[scored]),
            "known": encoded.ids[scored] != UNKNOWN,
            "marker": own_ids < FIRST_TOKEN,
            "matched_order": matched[scored],
        }
        return pd.DataFrame(columns)

    def next_tokens(self, prompt: str = "", unknown: bool = False) -> pd.DataFrame:
        """Every known token's probability after the prompt, likeliest first.

        With `unknown`, one more row holds all unknown tokens together, and the column sums to 1.
        """
        return self.tokens_after(self.ids_of(self.tokenize(prompt)), unknown)

    def tokens_after(self, opening: Ints, unknown: bool = False) -> pd.DataFrame:
        """`next_tokens` for a text that opens with these ids."""
        context = [int(rows[0]) for rows in contexts_after(self, opening)]
        probabilities = distribution_after(self, context).of_all(self)
        ids = np.union1d(self.counts.known_ids, [UNKNOWN]) if unknown else self.counts.known_ids
        ids = ids.take(np.argsort(-probabilities.take(ids), kind="stable"))
        columns = {
            "token": self.counts.stream.spellings.take(ids).to_pandas(),
            "probability": probabilities.take(ids),
            "marker": ids < FIRST_TOKEN,
            "id": ids,
        }
        return pd.DataFrame(columns, copy=False)

    def sample(
        self,
        number: int = 1,
        seed: int = 0,
        prompt: str = "",
        max_tokens: int = 200,
        temperature: float = 1.0,
        top_k: int | None = None,
        top_p: float | None = None,
        greedy: bool = False,
        unknown: bool = False,
    ) -> list[Sample]:
        """Texts drawn from the model. One seed gives one output."""
        check_number("The seed", seed, 0, 2**64, whole=True)
        shaping = Shaping(temperature, top_k, 1.0 if top_p is None else top_p)
        drawer = Drawer(self, Shaping(top_k=1) if greedy else shaping, unknown, seed)
        return generate(drawer, number, self.tokenize(prompt), max_tokens)

    def tokenize(self, text: str) -> list[str]:
        """The tokens of a prompt. A `<s>` typed before it is the marker, as in `typed`."""
        check_text(text)
        if text.startswith("<s>") and not self._trained_on_marker_spellings():
            text = text.removeprefix("<s>").lstrip()
        return tokenize_fragment(text, self.settings.tokenizer, self.settings.lowercase)

    def typed(self, sentences: Sequence[str]) -> Corpus:
        """Typed sentences as a corpus. A `<s> … </s>` around one is taken as the markers."""
        for sentence in sentences:
            check_text(sentence)
        sentences = [sentence.strip() for sentence in sentences]
        unwrapped = [without_markers(sentence) for sentence in sentences]
        # Unless the training text holds them as plain text, when they are plain text here too.
        if unwrapped != sentences and not self._trained_on_marker_spellings():
            sentences = unwrapped
        if not all(sentences):
            raise CorpusError("The sentence is blank. Type at least one character.")
        return Corpus.from_texts(sentences, "typed sentences")

    def _trained_on_marker_spellings(self) -> bool:
        texts = self.counts.corpus.texts
        return bool(pc.match_substring_regex(texts, "</?s>").true_count)

    @property
    def notes(self) -> list[str]:
        """What the model had to decide for itself."""
        if not self.smoothing.uses_continuation_counts:
            return []
        orders = [
            str(order)
            for order in range(1, self.order + 1)
            if estimated_discounts(self.tally(order).small_counts[2]) is None
        ]
        fallback = "{:g}, {:g} and {:g}".format(*FALLBACK_DISCOUNTS)
        note = (
            f"The counts of order {', '.join(orders)} are too few or too uneven to estimate "
            f"Kneser-Ney discounts from, so the standard {fallback} are used there."
        )
        return [note] if orders else []

    @property
    def ngrams(self) -> int:
        """How many distinct n-grams were counted, up to the model's order."""
        return sum(table.counted for table in self.counts.tables[: self.order])

    def __repr__(self) -> str:
        return f"Model({self.settings.describe()}, K={self.known_tokens}, N={self.vocab_size})"
