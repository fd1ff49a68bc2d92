"""The six smoothing methods. All are one step, repeated from the shortest history to the longest:

    P(w | h) = own term + leftover × P(w | h without its first token)

The first step starts from the uniform 1/N. A history that was never seen is skipped, so it passes
all of its weight to the lower order. `count` is c(h,w), and `history.total` is c(h).
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, fields
from functools import lru_cache
from typing import ClassVar

import numpy as np

from lm_core.base.arrays import Floats, Ints
from lm_core.base.errors import SettingsError, check_choice, check_number
from lm_core.models.ngram.counting.tables import History

FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)
UNTUNED_LAMBDA = 0.5


@dataclass(frozen=True)
class Smoothing(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    interpolates: ClassVar[bool] = True  # otherwise only the longest history takes a step
    uses_continuation_counts: ClassVar[bool] = False

    @abstractmethod
    def own(self, count: Ints, history: History, vocab_size: int) -> Floats:
        """The probability that the n-gram's own count earns: never above c(h,w) / c(h)."""

    @abstractmethod
    def leftover(self, history: History, vocab_size: int) -> Floats | float:
        """What the own terms of a history's followers leave of 1."""

    @abstractmethod
    def worked(self, count: int, history: History, vocab_size: int) -> tuple[str, str]:
        """The own term and the leftover of one n-gram in LaTeX, with its counts put in."""

    def step(self, count: Ints, history: History, vocab_size: int, lower: Floats) -> Floats:
        return self.own(count, history, vocab_size) + self.leftover(history, vocab_size) * lower

    def floor(self, vocab_size: int) -> float:
        """The probability that the first step starts from."""
        return 1 / vocab_size

    def at_order(self, order: int) -> Smoothing:
        """The same method for another order."""
        return self

    def check_order(self, order: int) -> None:  # noqa: B027 (most methods suit every order)
        """Raise if the parameters do not suit this order."""

    def describe(self) -> str:
        return self.title

    @property
    def parameters(self) -> tuple[float, ...]:
        """The numbers that `method(...)` takes: k, d, the λs or none."""
        return tuple(np.ravel(astuple(self)).tolist())


@dataclass(frozen=True)
class MaximumLikelihood(Smoothing):
    """c(h,w) / c(h), and 0 after a history that was never seen."""

    name = "maximum-likelihood"
    title = "Maximum likelihood"
    interpolates = False

    def own(self, count: Ints, history: History, vocab_size: int) -> Floats:
        return count / history.total

    def leftover(self, history: History, vocab_size: int) -> float:
        return 0.0

    def floor(self, vocab_size: int) -> float:
        return 0.0

    def worked(self, count: int, history: History, vocab_size: int) -> tuple[str, str]:
        return _fraction(count, history.total), "0"


@dataclass(frozen=True)
class AddK(Smoothing):
    """(c(h,w) + k) / (c(h) + k N)."""

    k: float = 1.0
    name = "add-k"
    title = "Add-k"
    interpolates = False

    def __post_init__(self) -> None:
        check_number("The added count k", self.k, 1e-15, 10**15)

    def own(self, count: Ints, history: History, vocab_size: int) -> Floats:
        return count / (history.total + float(self.k) * vocab_size)

    def leftover(self, history: History, vocab_size: int) -> Floats:
        added = float(self.k) * vocab_size
        return added / (history.total + added)

    def worked(self, count: int, history: History, vocab_size: int) -> tuple[str, str]:
        added = rf"{self.k:g} \times {vocab_size}"
        total = f"{history.total} + {added}"
        return _fraction(count, total), _fraction(added, total)

    def describe(self) -> str:
        return "Add-one" if self.k == 1 else f"Add-k, k = {self.k:g}"


@dataclass(frozen=True)
class Interpolation(Smoothing):
    """λ c(h,w)/c(h) + (1 - λ) P(w|h'), with one λ for all orders or one each, unigram first."""

    lambdas: float | Sequence[float] = 0.95
    name = "interpolation"
    title = "Interpolation"

    def __post_init__(self) -> None:
        if isinstance(self.lambdas, Iterable):
            object.__setattr__(self, "lambdas", tuple(self.lambdas))
        for weight in self.per_order(1):
            check_number("λ", weight, 0, 1)

    def per_order(self, order: int) -> tuple[float, ...]:
        return (
            tuple(self.lambdas) if isinstance(self.lambdas, Sequence) else (self.lambdas,) * order
        )

    def _weight(self, history: History) -> float:
        return float(self.per_order(history.order)[history.order - 1])

    def own(self, count: Ints, history: History, vocab_size: int) -> Floats:
        return self._weight(history) * (count / history.total)

    def leftover(self, history: History, vocab_size: int) -> float:
        return 1 - self._weight(history)

    def worked(self, count: int, history: History, vocab_size: int) -> tuple[str, str]:
        weight = self._weight(history)
        return rf"{weight:g} \times {_fraction(count, history.total)}", f"(1 - {weight:g})"

    def at_order(self, order: int) -> Smoothing:
        if not isinstance(self.lambdas, Sequence):
            return self
        return Interpolation([*self.lambdas, *[UNTUNED_LAMBDA] * order][:order])

    def check_order(self, order: int) -> None:
        if (given := len(self.per_order(order))) != order:
            raise SettingsError(
                f"Order {order} needs {order} λ values, not {given}. "
                "Give one per order, unigram first, or a single number for all."
            )

    def describe(self) -> str:
        return "Interpolation, λ = " + ", ".join(f"{weight:.4g}" for weight in self.per_order(1))


@dataclass(frozen=True)
class WittenBell(Smoothing):
    """Interpolation with λ = c(h) / (c(h) + u(h))."""

    name = "witten-bell"
    title = "Witten-Bell"

    def own(self, count: Ints, history: History, vocab_size: int) -> Floats:
        return count / (history.total + history.distinct)

    def leftover(self, history: History, vocab_size: int) -> Floats:
        return history.distinct / (history.total + history.distinct)

    def worked(self, count: int, history: History, vocab_size: int) -> tuple[str, str]:
        total = f"{history.total} + {history.distinct}"
        return _fraction(count, total), _fraction(history.distinct, total)


@dataclass(frozen=True)
class AbsoluteDiscounting(Smoothing):
    """max(c(h,w) - d, 0)/c(h) + d u(h)/c(h) · P(w|h')."""

    d: float = 0.75
    name = "absolute"
    title = "Absolute discounting"

    def __post_init__(self) -> None:
        check_number("The discount d", self.d, 1e-15, 1)

    def own(self, count: Ints, history: History, vocab_size: int) -> Floats:
        kept: Floats = np.maximum(count - float(self.d), 0)
        return kept / history.total

    def leftover(self, history: History, vocab_size: int) -> Floats:
        return float(self.d) * history.distinct / history.total

    def worked(self, count: int, history: History, vocab_size: int) -> tuple[str, str]:
        own = _fraction(f"{count} - {self.d:g}" if count else 0, history.total)
        return own, _fraction(rf"{self.d:g} \times {history.distinct}", history.total)

    def describe(self) -> str:
        return f"{self.title}, d = {self.d:.4g}"


@dataclass(frozen=True)
class KneserNey(Smoothing):
    """Absolute discounting with three discounts, on continuation counts below the top order."""

    name = "kneser-ney"
    title = "Kneser-Ney"
    uses_continuation_counts = True

    def own(self, count: Ints, history: History, vocab_size: int) -> Floats:
        discount = _discount_by_count(history.counts_of_counts).take(count, mode="clip")
        return (count - discount) / history.total

    def leftover(self, history: History, vocab_size: int) -> Floats:
        _, d1, d2, d3 = _discount_by_count(history.counts_of_counts).tolist()
        more = history.distinct - history.once - history.twice
        leftover: Floats = (d1 * history.once + d2 * history.twice + d3 * more) / history.total
        return leftover

    def worked(self, count: int, history: History, vocab_size: int) -> tuple[str, str]:
        discounts = _discount_by_count(history.counts_of_counts)
        followers = (history.once, history.twice, history.distinct - history.once - history.twice)
        taken = " + ".join(
            rf"{discount:.4g} \times {number}"
            for discount, number in zip(discounts[1:], followers, strict=True)
            if number
        )
        kept = f"{count} - {discounts[min(count, 3)]:.4g}" if count else 0
        return _fraction(kept, history.total), _fraction(taken, history.total)


def estimated_discounts(counts_of_counts: tuple[int, ...]) -> tuple[float, ...] | None:
    """D_k = k - (k + 1) Y t_(k+1) / t_k for counts of 1, 2, and 3 or more; None if that fails."""
    t = dict(enumerate(counts_of_counts, start=1))
    if not (t[1] and t[2] and t[3]):
        return None
    y = t[1] / (t[1] + 2 * t[2])
    discounts = tuple(k - (k + 1) * y * t[k + 1] / t[k] for k in (1, 2, 3))
    return discounts if all(0 < d <= k for k, d in enumerate(discounts, start=1)) else None


@lru_cache(maxsize=256)
def _discount_by_count(counts_of_counts: tuple[int, ...]) -> Floats:
    return np.array([0, *(estimated_discounts(counts_of_counts) or FALLBACK_DISCOUNTS)])


def _fraction(above: object, below: object) -> str:
    return rf"\frac{{{above}}}{{{below}}}"


METHODS: dict[str, type[Smoothing]] = {
    method.name: method
    for method in (
        MaximumLikelihood,
        AddK,
        Interpolation,
        WittenBell,
        AbsoluteDiscounting,
        KneserNey,
    )
}


def smoothing_named(name: str, parameters: Sequence[float] = ()) -> Smoothing:
    """The method with this name. Without parameters it has its default ones."""
    check_choice("The smoothing", name, METHODS)
    method = METHODS[name]
    if method is Interpolation and len(parameters) > 1:
        return Interpolation(parameters)
    if len(parameters) > len(fields(method)):
        raise SettingsError(f"{method.title} takes fewer parameters. Leave some out.")
    return method(*parameters)
