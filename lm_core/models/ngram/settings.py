"""Every choice that defines a model, checked in one place."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lm_core.base.errors import SettingsError, check_choice, check_number
from lm_core.models.ngram.smoothing import Interpolation, KneserNey, Smoothing, smoothing_named
from lm_core.tokens.tokenizers import TOKENIZERS

MAX_ORDER = 10
MAX_NUMBER = 10**15  # whole numbers up to here are exact in a float, and so in a browser
MARKERS = ("end", "both", "none")
RARE = ("drop", "pool")
VocabSize = int | str | None


def default_smoothing(order: int) -> Smoothing:
    """Above order 1, λ = 0.95 would make each order worse than the last."""
    return Interpolation(0.95) if order == 1 else KneserNey()


def order_name(order: int) -> str:
    return {1: "unigram", 2: "bigram", 3: "trigram"}.get(order, f"{order}-gram")


@dataclass(frozen=True)
class Settings:
    tokenizer: str = "words"
    lowercase: bool = False
    order: int = 1
    smoothing: Smoothing = default_smoothing(1)  # noqa: RUF009 (immutable)
    cutoff: int = 0
    rare: str = "drop"
    vocab_size: VocabSize = "auto"
    markers: str = "end"

    def __post_init__(self) -> None:
        check_choice("The tokenizer", self.tokenizer, TOKENIZERS)
        check_choice("lowercase", self.lowercase, (False, True))
        check_number("The order", self.order, 1, MAX_ORDER, whole=True)
        check_number("The cut-off", self.cutoff, 0, MAX_NUMBER, whole=True)
        check_choice("The treatment of rare tokens", self.rare, RARE)
        check_choice("The marker convention", self.markers, MARKERS)
        if isinstance(self.vocab_size, str):
            check_choice("A vocabulary size in words", self.vocab_size, ("auto", "closed"))
        elif self.vocab_size is not None:
            check_number("The vocabulary size N", self.vocab_size, 1, MAX_NUMBER, whole=True)
        if not isinstance(self.smoothing, Smoothing):
            raise SettingsError(
                f"The smoothing cannot be {self.smoothing!r}. Give a method such as AddK(1)."
            )
        for name, value in vars(self).items():
            if isinstance(value, np.generic):  # a small NumPy integer would overflow in sums
                object.__setattr__(self, name, value.item())
        self.smoothing.check_order(self.order)

    def changed(self, **changes: Any) -> "Settings":
        """These settings with some replaced. Per-order parameters follow a new order."""
        if "order" in changes and "smoothing" not in changes:
            check_number("The order", changes["order"], 1, MAX_ORDER, whole=True)
            changes["smoothing"] = self.smoothing.at_order(changes["order"])
        return replace(self, **changes)

    @property
    def parameters(self) -> tuple[float, ...]:
        """The smoothing's k or d, or its λ for each order."""
        if isinstance(self.smoothing, Interpolation):
            return self.smoothing.per_order(self.order)
        return self.smoothing.parameters

    def with_parameter(self, which: int, value: float) -> "Settings":
        parameters = [*self.parameters[:which], value, *self.parameters[which + 1 :]]
        return replace(self, smoothing=smoothing_named(self.smoothing.name, parameters))

    @property
    def tokenizing(self) -> tuple[str, bool, bool]:
        """The choices that decide the stream of tokens."""
        return self.tokenizer, self.lowercase, self.markers != "none"

    @property
    def counting(self) -> tuple[object, ...]:
        """The choices that decide the counts, apart from how high the order goes."""
        return self.tokenizer, self.lowercase, self.markers, self.cutoff, self.rare

    def describe(self) -> str:
        unit = "Character" if self.tokenizer == "characters" else "Word"
        return f"{unit} {order_name(self.order)} · {self.smoothing.describe()}"
