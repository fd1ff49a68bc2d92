"""Each smoothing method gives the two terms of the recursion in `recursion.py`:

    P(w | h) = own term + leftover × P(w | h without its first token)

`count` is c(h,w), `history.total` is c(h), and `history.distinct` is u(h).
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from lm_core.base.arrays import Floats, Ints
from lm_core.base.errors import SettingsError
from lm_core.base.formatting import order_name
from lm_core.models.ngram.counting.tables import History
from lm_core.models.ngram.method import Smoothing
from lm_core.models.ngram.parameters import Parameter
from lm_core.models.ngram.searches import expectation_maximisation

FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)
UNTUNED_LAMBDA = 0.5


@dataclass(frozen=True)
class MaximumLikelihood(Smoothing):
    """Maximum likelihood gives c(h,w) / c(h), and 0 after a history that was never seen."""

    name = "maximum-likelihood"
    title = "Maximum likelihood"
    source = "Jurafsky and Martin, Speech and Language Processing, chapter 3"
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
    """Add-k smoothing gives (c(h,w) + k) / (c(h) + k V)."""

    k: float = 1.0
    name = "add-k"
    title = "Add-k"
    source = "Lidstone (1920); add-one is Laplace's rule"
    interpolates = False
    declared = (
        Parameter(
            "k",
            "Pseudocount",
            "Every n-gram, seen or not, is counted k more times. Add-one is k = 1.",
            allowed=(1e-15, 10**15),
            grid=(*(float(f"{digit}e{power}") for power in range(-6, 1) for digit in (1, 3)), 10),
            searched=(1e-9, 1e3),
            logarithmic=True,
        ),
    )

    def own(self, count: Ints, history: History, vocab_size: int) -> Floats:
        return count / (history.total + float(self.k) * vocab_size)

    def leftover(self, history: History, vocab_size: int) -> Floats:
        added = float(self.k) * vocab_size
        return added / (history.total + added)

    def formula(
        self, count: int, history: History, vocab_size: int, lower: str, sharing: int
    ) -> str:
        k, own = _written(self.k), f"{count} / {sharing}" if sharing > 1 and count else count
        added = vocab_size if self.k == 1 else rf"{k} \times {vocab_size}"
        # With no uniform share, the token is not one of the V that get k.
        return _fraction(f"{own} + {k}" if lower else own, f"{history.total} + {added}")

    def describe(self) -> str:
        return "Add-one" if self.k == 1 else f"Add-k, k = {self.k:g}"


@dataclass(frozen=True)
class Interpolation(Smoothing):
    """Linear interpolation (Jelinek-Mercer smoothing) gives λ c(h,w)/c(h) + (1 - λ) P(w|h').

    Give one λ for all orders, or one for each, unigram first.
    """

    lambdas: float | Sequence[float] = 0.95
    name = "interpolation"
    title = "Interpolation"
    source = "Jelinek and Mercer (1980)"
    search = staticmethod(expectation_maximisation)
    declared = (
        Parameter(
            "λ",
            "Interpolation weight",
            "How far to trust these counts. The rest goes to the order below, and last to 1/V.",
            allowed=(0, 1),
            grid=(*(step / 20 for step in range(2, 20)), 0.98, 0.99),
            # Text with no unknown token would send λ to 1, and make the first one impossible.
            searched=(1e-6, 1 - 1e-6),
        ),
    )

    def __post_init__(self) -> None:
        if isinstance(self.lambdas, Iterable):
            object.__setattr__(self, "lambdas", tuple(self.lambdas))
        for weight in self.values(1):
            self.declared[0].check(weight)

    def values(self, order: int) -> tuple[float, ...]:
        return (
            tuple(self.lambdas) if isinstance(self.lambdas, Sequence) else (self.lambdas,) * order
        )

    def _weight(self, history: History) -> float:
        return float(self.values(history.order)[history.order - 1])

    def own(self, count: Ints, history: History, vocab_size: int) -> Floats:
        return self._weight(history) * (count / history.total)

    def leftover(self, history: History, vocab_size: int) -> float:
        return 1 - self._weight(history)

    def worked(self, count: int, history: History, vocab_size: int) -> tuple[str, str]:
        weight = _written(self._weight(history))
        return rf"{weight} \times {_fraction(count, history.total)}", f"(1 - {weight})"

    def parameters(self, order: int) -> tuple[Parameter, ...]:
        (weight,) = self.declared
        if order == 1:
            return (weight,)
        return tuple(
            replace(
                weight,
                meaning=f"{order_name(n).capitalize()} weight",
                order=n,
                # A higher order's best λ is often tiny. A unigram's would dwarf the curve.
                grid=(0.02, 0.05, *weight.grid) if n > 1 else weight.grid,
            )
            for n in range(1, order + 1)
        )

    @classmethod
    def with_values(cls, values: Sequence[float]) -> Smoothing:
        return cls(values) if len(values) > 1 else cls(*values)

    def at_order(self, order: int) -> Smoothing:
        if not isinstance(self.lambdas, Sequence):
            return self
        return type(self)([*self.lambdas, *[UNTUNED_LAMBDA] * order][:order])

    def per_order(self, order: int) -> Smoothing:
        return type(self)(self.values(order))

    def check_order(self, order: int) -> None:
        if (given := len(self.values(order))) != order:
            raise SettingsError(
                f"Order {order} needs {order} λ values, not {given}. "
                "Give one per order, unigram first, or a single number for all."
            )

    def describe(self) -> str:
        return "Interpolation, λ = " + ", ".join(f"{weight:.4g}" for weight in self.values(1))


@dataclass(frozen=True)
class WittenBell(Smoothing):
    """Witten-Bell smoothing interpolates with λ = c(h) / (c(h) + u(h))."""

    name = "witten-bell"
    title = "Witten-Bell"
    source = "Witten and Bell (1991), method C"

    def own(self, count: Ints, history: History, vocab_size: int) -> Floats:
        return count / (history.total + history.distinct)

    def leftover(self, history: History, vocab_size: int) -> Floats:
        return history.distinct / (history.total + history.distinct)

    def worked(self, count: int, history: History, vocab_size: int) -> tuple[str, str]:
        total = f"{history.total} + {history.distinct}"
        return _fraction(count, total), _fraction(history.distinct, total)


@dataclass(frozen=True)
class AbsoluteDiscounting(Smoothing):
    """Absolute discounting gives max(c(h,w) - d, 0)/c(h) + d u(h)/c(h) · P(w|h')."""

    d: float = 0.75
    name = "absolute"
    title = "Absolute discounting"
    source = "Ney, Essen and Kneser (1994)"
    declared = (
        Parameter(
            "d",
            "Discount",
            "Each seen n-gram gives up d of its count to the next lower order.",
            allowed=(1e-15, 1),
            grid=tuple(step / 20 for step in range(2, 21)),
            searched=(1e-6, 1),
        ),
    )

    def own(self, count: Ints, history: History, vocab_size: int) -> Floats:
        kept: Floats = np.maximum(count - float(self.d), 0)
        return kept / history.total

    def leftover(self, history: History, vocab_size: int) -> Floats:
        return float(self.d) * history.distinct / history.total

    def worked(self, count: int, history: History, vocab_size: int) -> tuple[str, str]:
        own = _fraction(f"{count} - {_written(self.d)}" if count else 0, history.total)
        return own, _fraction(rf"{_written(self.d)} \times {history.distinct}", history.total)


def estimated_discounts(counts_of_counts: tuple[int, ...]) -> tuple[float, ...] | None:
    """Return D_k = k - (k + 1) Y t_(k+1) / t_k for counts 1, 2 and 3+, or None if that fails."""
    t = dict(enumerate(counts_of_counts, start=1))
    if not (t[1] and t[2] and t[3]):
        return None
    y = t[1] / (t[1] + 2 * t[2])
    discounts = tuple(k - (k + 1) * y * t[k + 1] / t[k] for k in (1, 2, 3))
    return discounts if all(0 < d <= k for k, d in enumerate(discounts, start=1)) else None


@lru_cache(maxsize=256)
def _discount_by_count(counts_of_counts: tuple[int, ...]) -> Floats:
    return np.array([0, *(estimated_discounts(counts_of_counts) or FALLBACK_DISCOUNTS)])


@dataclass(frozen=True)
class KneserNey(Smoothing):
    """Modified Kneser-Ney uses three discounts, and continuation counts below the top order."""

    name = "kneser-ney"
    title = "Kneser-Ney"
    source = "Kneser and Ney (1995), as modified by Chen and Goodman (1998)"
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
            rf"{_written(discount, 4)} \times {number}"
            for discount, number in zip(discounts[1:], followers, strict=True)
            if number
        )
        kept = f"{count} - {_written(discounts[min(count, 3)], 4)}" if count else 0
        return _fraction(kept, history.total), _fraction(taken, history.total)


def _written(value: float, digits: int = 6) -> str:
    return np.format_float_positional(value, digits, fractional=False, trim="-")


def _fraction(above: object, below: object) -> str:
    return rf"\frac{{{above}}}{{{below}}}"


def default_smoothing(order: int) -> Smoothing:
    """Return interpolation for unigrams, else Kneser-Ney: λ = 0.95 would worsen with each order."""
    return Interpolation(0.95) if order == 1 else KneserNey()
