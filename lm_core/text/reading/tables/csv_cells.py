"""This module parses delimited text into cells with Arrow, after mending careless quotes."""

import re
from collections.abc import Callable
from typing import Any

import pyarrow as pa

from lm_core.text.reading.arrow_strings import is_filled, matches, slices, split_lines
from lm_core.text.reading.limits import check_size

_BLOCK = 1 << 22
_SPEECH = re.compile(r'"[^"]*[^" ]"[ ,.][^"]*(?:"[^"]*"[^"]*)*"[^"]*"')  # "Go," he said, "now."


def normalize_quotes(data: bytes, separator: str) -> bytes:
    """Requote the cells by CSV's rules, or Arrow would let an unclosed quote swallow later rows."""
    mark = re.escape(separator)

    def is_regular(stop: str) -> bool:
        cell = rf'(?:"(?:[^"{stop}]|"")*"| *(?:[^" {mark}\n][^{mark}\n]*)?)'
        return bool(matches(slices(data, [0, len(data)]), rf"^{cell}(?:[{mark}\n]{cell})*$")[0])

    if b'"' not in data or is_regular(r"\n"):
        return data
    lines = split_lines(data)
    lines = lines.filter(is_filled(lines))
    # Where each line is plainly a row, two stray quotes must not pair up across rows.
    is_row = matches(lines[1:], "\t" if separator == "\t" else rf"^\d+{mark}")
    if not is_row.all() and is_regular(""):
        return data
    quotes_all = bool(matches(lines, rf'(^|{mark})"').mean() > 0.9)
    return _requoted(data.decode(), mark, r"\n" if is_row.all() else "", quotes_all).encode()


def _requoted(text: str, mark: str, stop: str, quotes_all: bool) -> str:
    end, plain = rf"(?=[{mark}\n]|\Z)", r'[^"\n]*+'
    opens_with_quote = re.compile(
        rf"""(?<![^{mark}\n])(?:
            [ ]*+"(?P<doubled>(?:[^"{stop}]++|"")*+)"[ ]*+{end}
          | "(?P<backslashed>(?:[^"\\{stop}]++|\\.)*+)"{end}
          | "(?P<unescaped>{plain}(?:"{plain}"{plain}){{1,200}}?)"(?=\n|\Z|{mark}(?:"|{plain}$))
          | "(?P<unpaired>{plain}(?:"{plain}){{1,400}}?)"(?=\n|\Z|{mark}(?:"|{plain}$))
          | (?P<unclosed>"[^{mark}\n]*+)
        )""",
        re.VERBOSE | re.MULTILINE,
    )

    def regular(match: re.Match[str]) -> str:
        kind = str(match.lastgroup)
        cell = match[kind]
        if kind == "doubled":
            return f'"{cell}"'
        if kind == "backslashed":
            cell = cell.replace('\\"', '"')
        elif not quotes_all and _SPEECH.fullmatch(match[0]):
            cell = match[0]
        return '"' + cell.replace('"', '""') + '"'

    return opens_with_quote.sub(regular, text)


def regular_columns(data: bytes, separator: str, width: int) -> list[pa.Array] | None:
    """Return the columns if every row has `width` cells, and otherwise None."""
    try:
        return _parse(data, separator, width, _BLOCK)
    except pa.ArrowInvalid:
        return None


def split_rows(data: bytes, separator: str, usual_width: int = 1) -> list[list[str]]:
    """Return rows of any width.

    Arrow reads only rectangles, so the misfits are padded and read apart.
    """
    if not data:
        return []
    misfits: list[Any] = []

    def set_aside(row: Any) -> str:
        misfits.append(row)
        return "skip"

    fitting = _as_rows(_parse(data, separator, usual_width, len(data) + 1, set_aside))
    if not misfits:
        return fitting
    widest = max(row.actual_columns for row in misfits)
    check_size(len(misfits), widest)
    lines = (row.text + separator * (widest - row.actual_columns) + "\n" for row in misfits)
    padded = "".join(lines).encode()
    others = zip(misfits, _as_rows(_parse(padded, separator, widest, len(padded))), strict=True)
    by_number = {row.number: cells[: row.actual_columns] for row, cells in others}
    in_order = iter(fitting)
    return [by_number.get(n + 1) or next(in_order) for n in range(len(fitting) + len(misfits))]


def _as_rows(columns: list[pa.Array]) -> list[list[str]]:
    return list(map(list, zip(*(cells.to_pylist() for cells in columns), strict=True)))


def _parse(
    data: bytes, separator: str, width: int, block: int, misfit: Callable[[Any], str] | None = None
) -> list[pa.Array]:
    from pyarrow import csv

    names = [str(index) for index in range(width)]
    table = csv.read_csv(
        pa.BufferReader(data),
        csv.ReadOptions(column_names=names, block_size=block, use_threads=len(data) > block),
        csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=b'"' in data,
            ignore_empty_lines=False,
            invalid_row_handler=misfit,
        ),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False),
    )
    return [cells.combine_chunks() for cells in table.columns]
