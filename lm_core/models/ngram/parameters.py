"""A smoothing method declares the name and range of each hyperparameter that it takes."""

import math
from bisect import bisect
from dataclasses import dataclass
from functools import lru_cache

from lm_core.base.errors import check_number


@dataclass(frozen=True)
class Parameter:
    symbol: str
    meaning: str  # the field's term, for a label
    help: str
    allowed: tuple[float, float]
    grid: tuple[float, ...]  # the values at which a curve is drawn
    searched: tuple[float, float] | None = None  # where the best is sought, if not all of `allowed`
    logarithmic: bool = False
    order: int | None = None  # if it acts on one of several orders alone

    @property
    def label(self) -> str:
        subscript = "".join(chr(ord("₀") + int(digit)) for digit in str(self.order or ""))
        return f"{self.meaning} {self.symbol}{subscript}"

    def check(self, value: object) -> None:
        check_number(self.symbol, value, *self.allowed)

    @property
    def round_values(self) -> tuple[float, ...]:
        """List the searched values that are short: two decimals, or two digits on a log scale."""
        return _round_values(*(self.searched or self.allowed), self.logarithmic)

    def rounded(self, value: float) -> float:
        place = bisect(self.round_values, value)
        return min(
            self.round_values[max(place - 1, 0) : place + 1], key=lambda near: abs(near - value)
        )

    def neighbours(self, round_value: float) -> list[float]:
        place = self.round_values.index(round_value)
        nearby = self.round_values[max(place - 1, 0) : place + 2]
        return [value for value in nearby if value != round_value]


@lru_cache(maxsize=64)
def _round_values(low: float, high: float, logarithmic: bool) -> tuple[float, ...]:
    if not logarithmic:
        return tuple(n / 100 for n in range(math.ceil(low * 100), math.floor(high * 100) + 1))
    powers = range(math.floor(math.log10(low)) - 1, math.ceil(math.log10(high)))
    values = (float(f"{digits}e{power}") for power in powers for digits in range(10, 100))
    return tuple(value for value in values if low <= value <= high)
