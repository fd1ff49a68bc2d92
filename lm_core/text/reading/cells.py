"""Splitting delimited text into cells, so that a stray quote swallows no row."""

import re
from collections.abc import Iterator

import pyarrow as pa

from lm_core.text.reading.limits import MAX_COLUMNS, check_count
from lm_core.text.reading.scanning import matches, slices

_LARGEST_BLOCK = 1 << 22


def split_rows(text: str, separator: str, multiline: bool = True) -> Iterator[list[str]]:
    """The rows. A quote opens a cell only if a matching one closes it; otherwise it is text."""
    mark = re.escape(separator)
    stop = "" if multiline else r"\n"
    cell = re.compile(
        rf'(?: *+"((?:[^"{stop}]++|"")*+)" *+'
        rf'|"((?:[^"\\{stop}]++|\\.)*+)"'
        rf"|([^{mark}\n]*+))({mark}|\n|\Z)"
    )
    row: list[str] = []
    for match in cell.finditer(text):
        doubled, backslashed, bare, end = match.groups()
        if doubled is not None:
            row.append(doubled.replace('""', '"'))
        else:
            row.append(bare if backslashed is None else backslashed.replace('\\"', '"'))
        check_count(len(row), MAX_COLUMNS, "columns")
        if end != separator:
            yield row
            row = []


def regular_columns(data: bytes, separator: str, width: int, skip: int) -> list[pa.Array] | None:
    """The columns by Arrow's fast reader, if from byte `skip` on the file keeps CSV's rules."""
    from pyarrow import csv

    mark = re.escape(separator)
    # Arrow accepts a quote that is never closed, and takes the following rows into its cell.
    cell = rf'(?:"(?:[^"]|"")*"| *(?:[^" {mark}\n][^{mark}\n]*)?)'
    body = slices(data, [skip, len(data)])
    has_quotes = b'"' in data
    if has_quotes and not matches(body, rf"^{cell}(?:[{mark}\n]{cell})*$")[0]:
        return None
    names = [str(index) for index in range(width)]
    try:
        table = csv.read_csv(
            pa.BufferReader(pa.py_buffer(data)[skip:]),
            csv.ReadOptions(column_names=names, block_size=_LARGEST_BLOCK),
            csv.ParseOptions(
                delimiter=separator, newlines_in_values=has_quotes, ignore_empty_lines=False
            ),
            csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
    return [cells.combine_chunks() for cells in table.columns]
