"""A model that is built only when something is asked of it that is not in the cache.

Several large models cannot all be in memory at once, but their scores can.
"""

from collections.abc import Hashable
from dataclasses import dataclass, replace

from lm_core.base.arrays import Floats, Ints
from lm_core.base.cache import cached
from lm_core.models.evaluation import Evaluation
from lm_core.models.language_model import LanguageModel, Texts, as_corpus
from lm_core.models.recipe import Recipe
from lm_core.text import Corpus
from lm_core.tokens import Vocabulary


@dataclass(frozen=True, eq=False)
class Unbuilt(LanguageModel):
    recipe: Recipe
    corpus: Corpus
    size: int | None = None  # in place of the recipe's own V

    def built(self) -> LanguageModel:
        model = self.recipe.build(self.corpus)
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


@cached
def _vocabulary(model: Unbuilt) -> Vocabulary:
    return model.recipe.vocabulary(model.corpus, model.size)


@cached
def _evaluation(model: Unbuilt, text: Corpus) -> Evaluation:
    built = model.built()
    model.facts()  # while it is in memory
    return built.evaluate(text)


@cached
def _facts(model: Unbuilt) -> dict[str, object]:
    return model.built().facts()
