"""A mixture's probability is the weighted sum of several models' probabilities."""

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa

from lm_core.base.arrays import Floats, Ints
from lm_core.base.errors import SettingsError, check_number
from lm_core.models.language_model import LanguageModel, Texts, as_corpus
from lm_core.text.corpus import Corpus
from lm_core.tokens import UNKNOWN, Vocabulary

MAX_ROUNDS, SETTLED = 1000, 1e-7


class Mixture(LanguageModel):
    """A mixture interpolates models that share tokens and vocabulary, equally unless weighted."""

    def __init__(
        self, models: Iterable[LanguageModel], weights: Iterable[float] | None = None
    ) -> None:
        self.models = tuple(models) if isinstance(models, Iterable) else ()
        if not self.models or not all(isinstance(each, LanguageModel) for each in self.models):
            raise SettingsError("Give a mixture a list of one or more trained models.")
        self.weights = _checked_weights(weights, len(self.models))
        # Models of different corpora may number the same tokens differently.
        self._own_ids = [_own_ids(model.vocabulary, self.vocabulary) for model in self.models]
        self._training = _together([model.training for model in self.models])

    def next_probabilities(self, history: Ints) -> Floats:
        return self._mixed(
            [model.next_probabilities(own[history])[own] for model, own in self._parts()]
        )

    def probabilities(self, ids: Ints) -> Floats:
        return self._mixed([model.probabilities(own[ids]) for model, own in self._parts()])

    def _mixed(self, probabilities: list[Floats]) -> Floats:
        mixed: Floats = np.array(self.weights) @ np.array(probabilities)  # (models, tokens) summed
        return mixed

    def _parts(self) -> Iterator[tuple[LanguageModel, Ints]]:
        return zip(self.models, self._own_ids, strict=True)

    def tuned(self, development: Texts) -> Mixture:
        """Return the mixture whose weights best predict this text, which should be held out."""
        text = as_corpus(development)
        probabilities = [np.exp2(-model.evaluate(text).surprise) for model in self.models]
        return Mixture(self.models, best_weights(probabilities))

    def with_vocab_size(self, size: int) -> Mixture:
        resized = [model.with_vocab_size(size) for model in self.models]
        all_changed = all(model.vocab_size == size for model in resized)
        return Mixture(resized, self.weights) if all_changed else self

    @property
    def vocabulary(self) -> Vocabulary:
        return self.models[0].vocabulary

    @property
    def cache_key(self) -> Hashable:
        return tuple(model.cache_key for model in self.models), self.weights

    @property
    def nbytes(self) -> int:
        return sum(model.nbytes for model in self.models)

    @property
    def training(self) -> Corpus | None:
        return self._training

    @property
    def context(self) -> int | None:
        contexts = [model.context for model in self.models if model.context is not None]
        return max(contexts) if len(contexts) == len(self.models) else None

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for model in self.models for note in model.notes))

    def describe(self) -> str:
        parts = zip(self.weights, self.models, strict=True)
        return " + ".join(f"{weight:.2f} × ({model.describe()})" for weight, model in parts)

    def __repr__(self) -> str:
        return f"Mixture({self.describe()})"


def best_weights(probabilities: Sequence[Floats]) -> list[float]:
    """Fit weights by expectation-maximisation (EM), from each model's probability of each token.

    Share each token among the models, by their part in its mixed probability. A model's new weight
    is its mean share. No round lowers the likelihood, and there is no local peak to stop on.
    """
    table = np.array(probabilities)  # (models, tokens)
    table = table[:, table.any(axis=0)]  # no weights help a token that every model rules out
    if not table.size:
        raise SettingsError("Every model gives every token probability 0. Tune on other text.")
    weights = np.full(len(table), 1 / len(table))
    for _ in range(MAX_ROUNDS):
        parts = weights[:, None] * table
        weights, earlier = (parts / parts.sum(axis=0)).mean(axis=1), weights
        if np.abs(weights - earlier).max() < SETTLED:
            break
    return [float(weight) for weight in weights]


def _checked_weights(weights: Iterable[float] | None, models: int) -> tuple[float, ...]:
    if weights is None:
        return (1 / models,) * models
    given = list(weights) if isinstance(weights, Iterable) else []
    if len(given) != models:
        raise SettingsError(f"Give a list with one weight for each model: {models} in all.")
    for weight in given:
        check_number("A mixture's weight", weight, 0, 1)
    if not math.isclose(total := math.fsum(given), 1, abs_tol=1e-6):
        raise SettingsError(f"The weights sum to {total:.7g}. Give weights that sum to 1.")
    return tuple(float(weight) / total for weight in given)


def _own_ids(own: Vocabulary, first: Vocabulary) -> Ints:
    """Map each id of the first vocabulary to `own`'s id, or raise if the two do not match."""
    ids = own.known_or_unknown(own.translate(first))[: first.width]
    differences = {
        "tokenizer, merges or letter case": own.tokenizer != first.tokenizer,
        "markers": own.markers != first.markers,
        f"known tokens ({first.known_tokens:,} and {own.known_tokens:,})": (
            own.width != first.width or UNKNOWN in ids[first.known_ids]
        ),
        f"V ({first.size:,} and {own.size:,})": own.size != first.size,
    }
    for difference, applies in differences.items():
        if applies:
            raise SettingsError(
                "The models of a mixture must share their tokens and vocabulary, but these differ "
                f"in {difference}. Train them on one text with the same options. For a network, "
                "network.settings.build(network.training) is an n-gram model that matches it."
            )
    return ids


def _together(trainings: list[Corpus | None]) -> Corpus | None:
    """Return all the text that any of the models is known to have seen."""
    distinct = list({each.cache_key: each for each in trainings if each}.values())
    if len(distinct) < 2:
        return distinct[0] if distinct else None
    texts = pa.concat_arrays([each.texts for each in distinct])
    return Corpus(texts, " and ".join(each.name for each in distinct))
