"""Every choice that defines an n-gram model is checked here."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from lm_core.base.errors import MAX_NUMBER, SettingsError, check_choice, check_number
from lm_core.base.formatting import order_name
from lm_core.models.ngram.counting.counts import MAX_ORDER, Counting
from lm_core.models.ngram.method import Smoothing
from lm_core.models.ngram.parameters import Parameter
from lm_core.models.ngram.smoothing import default_smoothing
from lm_core.tokens import (
    DEFAULT_MERGES,
    MARKERS,
    TOKENIZERS,
    Tokenizer,
    VocabSize,
)
from lm_core.tokens.bpe.fitting import check_merges

RARE = ("drop", "pool")


@dataclass(frozen=True)
class Options:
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
        return isinstance(other, Options) and self._compared() == other._compared()

    def __hash__(self) -> int:
        return hash(self._compared())

    def _compared(self) -> tuple[object, ...]:
        """Return the values to compare. The merges count only for a tokenizer that has them."""
        return tuple((vars(self) | {"merges": self.unfitted_tokenizer}).values())

    def changed(self, **changes: Any) -> Self:
        """Return these settings with some replaced. Per-order parameters follow a new order."""
        if "order" in changes and "smoothing" not in changes:
            check_number("The order", changes["order"], 1, MAX_ORDER, whole=True)
            changes["smoothing"] = self.smoothing.at_order(changes["order"])
        return replace(self, **changes)

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return self.smoothing.parameters(self.order)

    @property
    def values(self) -> tuple[float, ...]:
        """Return the value of each smoothing parameter."""
        return self.smoothing.values(self.order)

    def with_value(self, which: int, value: float) -> Self:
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

    def describe(self) -> str:
        tokens = self.unfitted_tokenizer.describe()
        return f"{tokens} {order_name(self.order)} · {self.smoothing.describe()}"
