"""This module parses a number as a student types it, and says which values round to it."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal

from lm_core.base.errors import SettingsError

FLOAT_ERROR = 1e-11
INFINITIES = ("inf", "infinity", "infinite", "∞")
_DECIMAL = r"[+-]?(?:\d{1,40}\.?\d{0,40}|\.\d{1,40})(?:e[+-]?\d{1,3})?"
_THOUSANDS = r"[+-]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?"


@dataclass(frozen=True)
class StudentAnswer:
    """An answer has readings, each a value and its margin.

    `1,475` has two, as the comma may be a decimal point.
    """

    readings: tuple[tuple[float, float], ...]

    def matches(self, value: float) -> bool:
        return any(
            math.isclose(value, typed, rel_tol=FLOAT_ERROR, abs_tol=margin * (1 + 1e-6))
            for typed, margin in self.readings
        )


def read_answer(typed: str) -> StudentAnswer:
    text = typed.strip().lower().replace("−", "-")
    if text.removeprefix("+").removeprefix("-") in INFINITIES:
        return StudentAnswer(((-math.inf if text.startswith("-") else math.inf, 0.0),))
    text = re.sub(r"\s*[x×*·]\s*10\s*\^\s*", "e", text)
    above, slash, below = text.partition("/")
    if slash:
        # A fraction is exact, and a comma before three digits in one marks thousands.
        pairs = zip(_decimals(above)[:1], _decimals(below)[:1], strict=False)
        exact = [(a / b, Decimal(0)) for a, b in pairs if b]
    else:
        exact = [(value, _margin(value)) for value in _decimals(text)]
    readings = tuple(
        (float(value), float(margin))
        for value, margin in exact
        if not value or abs(value.adjusted()) < 300
    )
    if not readings:
        raise SettingsError(
            "The answer cannot be read as a number between 1e-299 and 1e299 in size. "
            "Type a decimal such as 3.46 or 2.3e-5, a fraction such as 1/27, or “infinity”."
        )
    return StudentAnswer(readings)


def _decimals(text: str) -> list[Decimal]:
    text = text.strip()
    spellings = [text.replace(",", "")] if re.fullmatch(_THOUSANDS, text) else []
    spellings.append(text.replace(",", "."))
    return [Decimal(spelling) for spelling in spellings if re.fullmatch(_DECIMAL, spelling)]


def _margin(value: Decimal) -> Decimal:
    """Return half a unit of the last digit, or 0 for zero, which means impossible and not small."""
    return Decimal("0.5").scaleb(int(value.as_tuple().exponent)) if value else Decimal(0)
