"""Every choice that defines an n-gram model, checked in one place."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from lm_core.base.errors import MAX_NUMBER, SettingsError, check_choice, check_number
from lm_core.base.formatting import order_name
from lm_core.base.threads import Progress, no_progress
from lm_core.models import Recipe
from lm_core.models.language_model import Texts, as_corpus
from lm_core.models.ngram.counting.counts import MAX_ORDER, Counting
from lm_core.models.ngram.method import Smoothing, smoothing_named
from lm_core.models.ngram.model import Model, trained
from lm_core.models.ngram.parameters import Parameter
from lm_core.models.ngram.smoothing import default_smoothing
from lm_core.text.corpus import Corpus
from lm_core.tokens import (
    DEFAULT_MERGES,
    MARKERS,
    TOKENIZERS,
    Tokenizer,
    VocabSize,
)
from lm_core.tokens.bpe.fitting import check_merges

RARE = ("drop", "pool")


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


@dataclass(frozen=True)
class Settings(Recipe):
    kind = "n-gram"

    tokenizer: str = "words"
    lowercase: bool = False
    order: int = 1
    smoothing: Smoothing = default_smoothing(1)  # noqa: RUF009 (immutable)
    cutoff: int = 0
    rare: str = "drop"
    vocab_size: VocabSize = "auto"
    markers: str = "end"
    merges: int = DEFAULT_MERGES

    def __post_init__(self) -> None:
        check_choice("The tokenizer", self.tokenizer, TOKENIZERS)
        check_choice("lowercase", self.lowercase, (False, True))
        check_number("The order", self.order, 1, MAX_ORDER, whole=True)
        check_number("The cut-off", self.cutoff, 0, MAX_NUMBER, whole=True)
        check_merges(self.merges)
        if self.cutoff and self.unfitted_tokenizer.is_closed:
            raise SettingsError(
                f"{self.unfitted_tokenizer.title} cannot have a cut-off, since every byte and "
                "merge is a known token. Set the cut-off to 0; for a smaller vocabulary, "
                "use fewer merges."
            )
        check_choice("The treatment of rare tokens", self.rare, RARE)
        check_choice("The marker convention", self.markers, MARKERS)
        if isinstance(self.vocab_size, str):
            check_choice("A vocabulary size in words", self.vocab_size, ("auto", "closed"))
        elif self.vocab_size is not None:
            check_number("The vocabulary size V", self.vocab_size, 1, MAX_NUMBER, whole=True)
        if not isinstance(self.smoothing, Smoothing):
            raise SettingsError(
                f"The smoothing cannot be {self.smoothing!r}. Give a method such as AddK(1)."
            )
        for name, value in vars(self).items():
            if isinstance(value, np.generic):  # a small NumPy integer would overflow in sums
                object.__setattr__(self, name, value.item())
        self.smoothing.check_order(self.order)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Settings) and self._compared() == other._compared()

    def __hash__(self) -> int:
        return hash(self._compared())

    def _compared(self) -> tuple[object, ...]:
        """The merges count only for a tokenizer that has them."""
        return tuple((vars(self) | {"merges": self.unfitted_tokenizer}).values())

    def changed(self, **changes: Any) -> Settings:
        """These settings with some replaced. Per-order parameters follow a new order."""
        if "order" in changes and "smoothing" not in changes:
            check_number("The order", changes["order"], 1, MAX_ORDER, whole=True)
            changes["smoothing"] = self.smoothing.at_order(changes["order"])
        return replace(self, **changes)

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return self.smoothing.parameters(self.order)

    @property
    def values(self) -> tuple[float, ...]:
        """The value of each parameter."""
        return self.smoothing.values(self.order)

    def with_value(self, which: int, value: float) -> Settings:
        values = [*self.values[:which], value, *self.values[which + 1 :]]
        return replace(self, smoothing=self.smoothing.with_values(values))

    @property
    def size_follows_cutoff(self) -> bool:
        return self.vocab_size in (None, "closed") and not self.unfitted_tokenizer.is_closed

    @property
    def unfitted_tokenizer(self) -> Tokenizer:
        return TOKENIZERS[self.tokenizer].chosen(self.lowercase, self.merges)

    @property
    def counting(self) -> Counting:
        return Counting(self.unfitted_tokenizer, self.markers, self.cutoff, self.rare == "pool")

    def build(self, training: Corpus) -> Model:
        return trained(training, self)

    def with_tokens_of(self, trainings: Sequence[Corpus]) -> Recipe:
        if len(trainings) < 2 or not self.unfitted_tokenizer.has_merges:
            return self
        together = Corpus(pa.concat_arrays([each.texts for each in trainings]))
        return FittedSettings(self, self.unfitted_tokenizer.fit(together))

    def describe(self) -> str:
        tokens = self.unfitted_tokenizer.describe()
        return f"{tokens} {order_name(self.order)} · {self.smoothing.describe()}"

    def is_same(self, other: Recipe) -> bool:
        """One λ for all orders is the same as that λ for each."""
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
    def from_plain(cls, plain: dict[str, Any]) -> Settings:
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
