"""Arithmetic that keeps its written form, so that a key's working and its result cannot part."""

from dataclasses import dataclass
from fractions import Fraction

from lm_core.teaching.worksheets.typesetting import fraction, over


@dataclass(frozen=True)
class Term:
    value: Fraction | int
    html: str
    is_sum: bool = False

    @classmethod
    def number(cls, value: Fraction | int) -> Term:
        return cls(value, fraction(value))

    @classmethod
    def symbol(cls, html: str) -> Term:
        """For a general formula, of which only the written form is used."""
        return cls(1, html)

    def __add__(self, other: Term) -> Term:
        return Term(self.value + other.value, f"{self.html} + {other.html}", is_sum=True)

    def __sub__(self, other: Term) -> Term:
        return Term(self.value - other.value, f"{self.html} − {other._bracketed}", is_sum=True)

    def __mul__(self, other: Term) -> Term:
        return Term(self.value * other.value, f"{self._bracketed} × {other._bracketed}")

    def __truediv__(self, other: Term) -> Term:
        return Term(Fraction(self.value, other.value), over(self.html, other.html))

    def at_least_zero(self) -> Term:
        return Term(max(self.value, 0), f"max({self.html}, 0)")

    @property
    def _bracketed(self) -> str:
        return f"({self.html})" if self.is_sum else self.html


ZERO, ONE = Term.number(0), Term.number(1)
