"""An n-gram model is trained from keyword arguments, or from a recipe."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import pyarrow as pa

from lm_core.base.threads import Progress, no_progress
from lm_core.models import Recipe
from lm_core.models.language_model import Texts, as_corpus
from lm_core.models.ngram.method import Smoothing, smoothing_named
from lm_core.models.ngram.model import Model, trained
from lm_core.models.ngram.options import Options
from lm_core.models.ngram.smoothing import default_smoothing
from lm_core.models.recipe import python_arguments
from lm_core.text.corpus import Corpus
from lm_core.tokens import (
    DEFAULT_MERGES,
    Tokenizer,
    VocabSize,
)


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
    merges: int = DEFAULT_MERGES,
) -> Model:
    """Count the corpus and smooth the counts. `progress` is told the share that is done."""
    smoothing = default_smoothing(order) if smoothing is None else smoothing
    settings = Settings(
        tokenizer, lowercase, order, smoothing, cutoff, rare, vocab_size, markers, merges
    )
    return trained(as_corpus(corpus), settings, progress=progress)


class Settings(Options, Recipe):
    """These options are the recipe of an n-gram model."""

    kind = "n-gram"
    title = "N-gram"

    def build(self, training: Corpus) -> Model:
        return trained(training, self)

    def with_tokens_of(self, trainings: Sequence[Corpus]) -> Recipe:
        if len(trainings) < 2 or not self.unfitted_tokenizer.has_merges:
            return self
        together = Corpus(pa.concat_arrays([each.texts for each in trainings]))
        return FittedSettings(self, self.unfitted_tokenizer.fit(together))

    def as_python(self, training: str) -> list[str]:
        options = dict(vars(self))
        if not self.unfitted_tokenizer.has_merges:
            del options["merges"]
        method, imports = type(self.smoothing), []
        arguments = python_arguments(options)
        if method.__module__ == default_smoothing.__module__:
            arguments = arguments.replace("smoothing=", "smoothing=lm.")
        else:
            imports = [f"from {method.__module__} import {method.__name__}"]
        return [*imports, f"model = lm.train(\n    {training},{arguments})"]

    def is_same(self, other: Recipe) -> bool:
        """Say whether both make the same model. One λ for all orders equals that λ for each."""
        if not isinstance(other, Settings):
            return False
        ours, theirs = (s.changed(smoothing=s.smoothing.per_order(s.order)) for s in (self, other))
        if self.unfitted_tokenizer.is_closed:  # then V is no choice
            ours = ours.changed(vocab_size=theirs.vocab_size)
        return ours == theirs

    def to_plain(self) -> dict[str, Any]:
        smoothing = {"name": self.smoothing.name, "parameters": self.smoothing.arguments}
        return vars(self) | {"smoothing": smoothing}

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> Self:
        fields: dict[str, Any] = plain | {"smoothing": smoothing_named(**plain["smoothing"])}
        return cls(**fields)


@dataclass(frozen=True)
class FittedSettings(Recipe):
    """These settings come with tokens that were learnt beforehand."""

    settings: Settings
    fitted: Tokenizer

    def build(self, training: Corpus) -> Model:
        return trained(training, self.settings, self.fitted)

    def describe(self) -> str:
        return self.settings.describe()
