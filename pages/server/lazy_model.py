"""A lazy model is built only when it is asked for something that is not in the cache.

Several large models cannot all be in memory at once, but their scores can.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import cast

from lm_core.analysis.comparison import at_common_size
from lm_core.base.arrays import Floats, Ints
from lm_core.models.evaluation import Evaluation
from lm_core.models.language_model import LanguageModel, Texts, as_corpus
from lm_core.models.recipe import Recipe
from lm_core.text import Corpus
from lm_core.tokens import Vocabulary
from pages.server import jobs, store, streams
from pages.server.cache import cached, key_of


@dataclass(frozen=True, eq=False)
class LazyModel(LanguageModel):
    recipe: Recipe
    corpus: Corpus
    size: int | None = None  # in place of the recipe's own V

    def built(self) -> LanguageModel:
        model = store.model(self.recipe, self.corpus)
        return model.with_vocab_size(self.size) if self.size else model

    @property
    def vocabulary(self) -> Vocabulary:
        return _vocabulary(self)

    @property
    def cache_key(self) -> Hashable:
        return self.recipe, self.corpus.cache_key, self.size

    @property
    def nbytes(self) -> int:
        return self.corpus.nbytes

    @property
    def training(self) -> Corpus | None:
        return self.corpus if self.recipe.learns else None

    def describe(self) -> str:
        return self.recipe.describe()

    def with_vocab_size(self, size: int) -> LanguageModel:
        return replace(self, size=size)

    def next_probabilities(self, history: Ints) -> Floats:
        return self.built().next_probabilities(history)

    def probabilities(self, ids: Ints) -> Floats:
        return self.built().probabilities(ids)

    def evaluate(self, corpus: Texts) -> Evaluation:
        return _evaluation(self, as_corpus(corpus))

    def facts(self) -> dict[str, object]:
        return _facts(self)


def on_one_vocabulary(models: Mapping[str, LazyModel]) -> dict[str, LazyModel]:
    """Give models of one recipe the tokens that it learns from all their texts, and one V."""
    alike = {}
    for name, model in models.items():
        trainings = [other.corpus for other in models.values() if other.recipe == model.recipe]
        alike[name] = replace(model, recipe=_with_tokens_of(model.recipe, trainings))
    return cast("dict[str, LazyModel]", at_common_size(alike))


def _with_tokens_of(recipe: Recipe, trainings: list[Corpus]) -> Recipe:
    return jobs.cached_run(
        ("tokens of all", recipe, key_of(trainings)),
        "Learning the tokens",
        lambda _: recipe.with_tokens_of(trainings),
        lambda: sum(each.nbytes for each in trainings) * streams.BYTES_PER_BYTE,
    )


@cached
def _vocabulary(model: LazyModel) -> Vocabulary:
    return store.vocabulary(model.recipe, model.corpus, model.size)


@cached
def _evaluation(model: LazyModel, text: Corpus) -> Evaluation:
    built = model.built()
    model.facts()  # while it is in memory
    return built.evaluate(text)


@cached
def _facts(model: LazyModel) -> dict[str, object]:
    return model.built().facts()
