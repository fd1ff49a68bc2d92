"""This is a feed-forward language model (Bengio, Ducharme, Vincent and Jauvin, 2003).

It looks up an embedding for each of the last few tokens, passes them through one hidden layer, and
turns a score (logit) for each possible next token into a probability. Tokens that are used alike
come to have similar embeddings, so what it learns about one context carries over to others.

Shapes: B examples, C tokens of context, D numbers in an embedding, H hidden units, V token ids.
"""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lm_core.base.arrays import Floats, Ints
from lm_core.base.errors import VocabularySizeError
from lm_core.models.language_model import LanguageModel
from lm_core.models.neural.network_text import NetworkText, contexts_at
from lm_core.models.neural.softmax import softmax
from lm_core.models.ngram import Settings
from lm_core.text.corpus import Corpus
from lm_core.tokens import START, Vocabulary

Reals = NDArray[np.floating[Any]]
SCORES_AT_ONCE = 500_000  # so that a batch stays in the processor's cache


class Weights(NamedTuple):
    embeddings: Reals  # (V, D)
    hidden: Reals  # (C·D, H)
    hidden_bias: Reals  # (H,)
    output: Reals  # (H, V)
    output_bias: Reals  # (V,)


def forward(
    weights: Weights, contexts: Ints, dropout: Reals | float = 1.0
) -> tuple[Reals, Reals, Reals]:
    """Return each layer's activations. In training, `dropout` silences random hidden units."""
    inputs = weights.embeddings[contexts].reshape(len(contexts), -1)  # (B, C·D)
    hidden = np.maximum(inputs @ weights.hidden + weights.hidden_bias, 0) * dropout  # (B, H)
    scores = hidden @ weights.output  # (B, V)
    scores += weights.output_bias
    return inputs, hidden, softmax(scores)


def gradients(weights: Weights, contexts: Ints, targets: Ints, dropout: Reals) -> Weights:
    """Return the gradients of the summed loss -ln P(target), by backpropagation."""
    inputs, hidden, d_scores = forward(weights, contexts, dropout)
    d_scores[np.arange(len(targets)), targets] -= 1  # (B, V): predicted minus observed
    d_hidden = np.where(hidden > 0, d_scores @ weights.output.T * dropout, 0)  # (B, H)
    d_inputs = d_hidden @ weights.hidden.T  # (B, C·D)
    d_embeddings = np.zeros_like(weights.embeddings)  # (V, D): a token sums over all of its uses
    np.add.at(d_embeddings, contexts, d_inputs.reshape(*contexts.shape, -1))
    return Weights(
        embeddings=d_embeddings,
        hidden=inputs.T @ d_hidden,
        hidden_bias=d_hidden.sum(axis=0),
        output=hidden.T @ d_scores,
        output_bias=d_scores.sum(axis=0),
    )


def predicted(weights: Weights, contexts: Ints, targets: Ints) -> Floats:
    """Return P(target | context) for any number of examples."""
    probabilities = np.empty(len(targets))
    rows = max(SCORES_AT_ONCE // len(weights.output_bias), 1)
    for first in range(0, len(targets), rows):
        batch = slice(first, first + rows)
        *_, of_all = forward(weights, contexts[batch])  # (B, V)
        probabilities[batch] = of_all[np.arange(len(of_all)), targets[batch]]
    return probabilities


class Checkpoint(NamedTuple):
    step: int
    training_loss: float  # in bits per token, on a fixed sample of what it learns from
    held_out_loss: float | None  # None where the text is too short to hold any out
    sample: str


@dataclass(frozen=True, eq=False, repr=False)
class Network(LanguageModel):
    text: NetworkText
    weights: Weights
    step: int  # after which it had these weights
    run: Hashable  # with the text, all that decides the weights at each step
    history: tuple[Checkpoint, ...] = ()

    def next_probabilities(self, history: Ints) -> Floats:
        if not len(history):
            return self.text.token_shares.copy()
        contexts = contexts_at(history, np.array([len(history)]), self.context)
        return np.asarray(forward(self._in_float64(), contexts)[-1][0], np.float64)

    def probabilities(self, ids: Ints) -> Floats:
        probabilities = np.full(len(ids), self.text.token_shares[START])
        positions = np.flatnonzero(ids != START)
        contexts = contexts_at(ids, positions, self.context)
        probabilities[positions] = predicted(self._in_float64(), contexts, ids[positions])
        return self.vocabulary.per_token(ids, probabilities)

    def _in_float64(self) -> Weights:
        """Return the weights in float64. In float32, a text's score would vary with its batch."""
        return Weights(*(array.astype(np.float64) for array in self.weights))

    def with_vocab_size(self, size: int) -> Network:
        if not self.vocabulary.unknown_tokens:  # it has no output for them
            return self
        if size <= self.known_tokens:
            raise VocabularySizeError(
                f"V = {size:,} leaves no room for this network's unknown tokens. "
                f"Raise V to {self.known_tokens + 1:,} or more."
            )
        return replace(self, text=self.text.sized(size))

    @property
    def settings(self) -> Settings:
        """Return settings for a Kneser-Ney 5-gram on this vocabulary, to compare or mix with."""
        return self.text.settings

    @property
    def vocabulary(self) -> Vocabulary:
        return self.text.vocabulary

    @property
    def training(self) -> Corpus:
        return self.text.corpus

    @property
    def context(self) -> int:
        return len(self.weights.hidden) // int(self.weights.embeddings.shape[1])

    @property
    def parameters(self) -> int:
        return sum(array.size for array in self.weights)

    @property
    def notes(self) -> list[str]:
        return list(self.text.notes)

    @property
    def cache_key(self) -> Hashable:
        return self.text.cache_key, self.run, self.step

    @property
    def shared_parts(self) -> tuple[object, ...]:
        return *self.text.shared_parts, self.weights

    @property
    def nbytes(self) -> int:
        return self.text.nbytes + sum(array.nbytes for array in self.weights)

    def describe(self) -> str:
        return network_name(self.settings, self.context)

    def facts(self) -> dict[str, object]:
        return {"cut-off": self.settings.cutoff, "parameters": self.parameters}

    def __repr__(self) -> str:
        return f"Network({self.describe()}, known={self.known_tokens}, V={self.vocab_size})"


def network_name(settings: Settings, context: int) -> str:
    return f"{settings.unfitted_tokenizer.describe()} network · context {context}"
