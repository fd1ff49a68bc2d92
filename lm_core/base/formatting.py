"""Numbers and tables as people read them."""

import csv
import math
from collections.abc import Sequence

import pandas as pd


def number(value: float | None, decimals: int = 2) -> str:
    """With thousands separators; ∞ for infinity, and a dash for a value that does not exist."""
    if value is None or math.isnan(value):
        return "–"
    if value < 0:
        return f"−{number(-value, decimals)}"
    if math.isinf(value):
        return "∞"
    return f"{abs(value):,.{decimals}f}" if value < 1e10 else f"{value:.3e}".replace("+", "")


def percent(share: float) -> str:
    """Never 0% or 100% for what is not."""
    if 0.9995 <= share < 1 - 1e-12:
        return "over 99.9%"
    return "under 0.001%" if 0 < share < 1e-5 else f"{100 * share:.3g}%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def order_name(order: int) -> str:
    return {1: "unigram", 2: "bigram", 3: "trigram"}.get(order, f"{order}-gram")


def probability_from_bits(bits: float) -> str:
    """2 ^ -bits, even where that is far too small for a float."""
    if math.isinf(bits):
        return "0"
    if bits < 13:
        return f"{2**-bits:.4g}"
    exponent, fraction = divmod(-bits * math.log10(2), 1)
    mantissa = round(10**fraction, 2)
    if mantissa >= 10:
        mantissa, exponent = 1, exponent + 1
    return f"{mantissa:g}e{int(exponent)}"


def probability(value: float) -> str:
    return probability_from_bits(-math.log2(value)) if value > 0 else "0"


def latex(written: str) -> str:
    """A number that one of these functions or `format` wrote, in LaTeX."""
    mantissa, _, exponent = written.replace(",", "{,}").replace("∞", r"\infty").partition("e")
    return rf"({mantissa} \times 10^{{{int(exponent)}}})" if exponent else mantissa


def listed(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def csv_bytes(table: pd.DataFrame) -> bytes:
    """CSV for a spreadsheet: an apostrophe goes before any text that could run as a formula."""
    safe = table.copy()
    for name in table.select_dtypes(["object", "string"]):
        # The separator of a spreadsheet's locale may differ, so every text is quoted as well.
        cells = table[name].astype("str")
        safe[name] = cells.mask(cells.str.match(r"\s*[=+\-@＝＋－＠]|[\t\r]"), "'" + cells)
    return safe.to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC).encode("utf-8-sig")
