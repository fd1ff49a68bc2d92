"""An expression keeps its value and its written form, so a key's working matches its result."""

from dataclasses import dataclass
from fractions import Fraction

from lm_core.teaching.worksheets.typesetting import fraction, over


@dataclass(frozen=True)
class Expression:
    value: Fraction | int
    html: str
    is_sum: bool = False

    @classmethod
    def number(cls, value: Fraction | int) -> Expression:
        return cls(value, fraction(value))

    @classmethod
    def symbol(cls, html: str) -> Expression:
        """Return a symbol for a general formula, of which only the written form is used."""
        return cls(1, html)

    def __add__(self, other: Expression) -> Expression:
        return Expression(self.value + other.value, f"{self.html} + {other.html}", is_sum=True)

    def __sub__(self, other: Expression) -> Expression:
        return Expression(
            self.value - other.value, f"{self.html} − {other._bracketed}", is_sum=True
        )

    def __mul__(self, other: Expression) -> Expression:
        return Expression(self.value * other.value, f"{self._bracketed} × {other._bracketed}")

    def __truediv__(self, other: Expression) -> Expression:
        return Expression(Fraction(self.value, other.value), over(self.html, other.html))

    def at_least_zero(self) -> Expression:
        return Expression(max(self.value, 0), f"max({self.html}, 0)")

    @property
    def _bracketed(self) -> str:
        return f"({self.html})" if self.is_sum else self.html


ZERO, ONE = Expression.number(0), Expression.number(1)
