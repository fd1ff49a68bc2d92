"""These functions write numbers and tables as people read them."""

import codecs
import io
import math
from collections.abc import Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from lm_core.base.threads import Progress, no_progress

CSV_ROWS_AT_ONCE = 200_000


def number(value: float | None, decimals: int = 2) -> str:
    """Format a number with thousands separators, ∞ for infinity, and a dash for None or NaN."""
    if value is None or math.isnan(value):
        return "–"
    if value < 0:
        return f"−{number(-value, decimals)}"
    if math.isinf(value):
        return "∞"
    return f"{abs(value):,.{decimals}f}" if value < 1e10 else f"{value:.3e}".replace("+", "")


def percent(share: float) -> str:
    """Format a share as a percentage, without ever rounding it to 0% or 100%."""
    if 0.9995 <= share < 1 - 1e-12:
        return "over 99.9%"
    return "under 0.001%" if 0 < share < 1e-5 else f"{100 * share:.3g}%"


def exact_percent(share: float) -> str:
    """Format a percentage to four decimals, to check it against a published figure."""
    return f"{number(100 * share, 4)}%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def order_name(order: int) -> str:
    return {1: "unigram", 2: "bigram", 3: "trigram"}.get(order, f"{order}-gram")


def probability_from_bits(bits: float) -> str:
    """Format the probability 2 ^ -bits, even where that is far too small for a float."""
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
    """Turn a number that this module or `format` wrote into LaTeX that does not wrap."""
    mantissa, _, exponent = written.replace(",", "{,}").replace("∞", r"\infty").partition("e")
    return rf"{{({mantissa} \times 10^{{{int(exponent)}}})}}" if exponent else mantissa


def listed(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def csv_bytes(table: pd.DataFrame, progress: Progress = no_progress) -> bytes:
    """Return CSV for a spreadsheet, with an apostrophe before text that could run as a formula."""
    file = io.BytesIO()
    file.write(codecs.BOM_UTF8)
    for first in range(0, max(len(table), 1), CSV_ROWS_AT_ONCE):
        progress(first / max(len(table), 1))
        safe = table[first : first + CSV_ROWS_AT_ONCE]
        for name in table.select_dtypes(["object", "string"]):
            cells = safe[name].astype("str")
            safe[name] = cells.mask(cells.str.match(r"\s*[=+\-@＝＋－＠]|[\t\r]"), "'" + cells)
        # Arrow quotes every text, so that the separator of a spreadsheet's locale cannot split one.
        options = pyarrow.csv.WriteOptions(include_header=not first)
        pyarrow.csv.write_csv(pa.Table.from_pandas(safe, preserve_index=False), file, options)
    return file.getvalue()
