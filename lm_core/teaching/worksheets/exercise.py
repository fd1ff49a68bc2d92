"""This module defines a worksheet's exercise: its question, its worked key and its solutions."""

from fractions import Fraction
from typing import NamedTuple

BLANK = '<span class="blank"></span>'


class Solution(NamedTuple):
    """A solution is one thing that a student should write down."""

    part: str  # the letter of its question
    asked: str
    exact: str
    decimal: float | None = None

    @classmethod
    def number(cls, part: str, asked: str, value: Fraction | int) -> Solution:
        return cls(part, asked, quotient(value), float(value))


class Exercise(NamedTuple):
    title: str
    question: str  # HTML
    key: str  # HTML
    solutions: list[Solution]


def quotient(value: Fraction | int) -> str:
    """Write a fraction with ÷, since a spreadsheet would take 1/27 for a date."""
    return str(value).replace("/", " ÷ ")
