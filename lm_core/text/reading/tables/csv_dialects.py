"""This module finds which separator a CSV or TSV file uses, if any, and reads its cells."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from io import BytesIO
from itertools import islice, pairwise

import pyarrow as pa

from lm_core.base.errors import CorpusError
from lm_core.text.reading.arrow_strings import split_lines
from lm_core.text.reading.content import MisreadError, Rows
from lm_core.text.reading.limits import check_size
from lm_core.text.reading.options import ONE_COLUMN, Options
from lm_core.text.reading.tables.columns import (
    SAMPLE_ROWS,
    is_wordy,
    read_grid,
    text_score,
    title_note,
    to_columns,
)
from lm_core.text.reading.tables.csv_cells import normalize_quotes, regular_columns, split_rows
from lm_core.text.reading.tables.headers import find_header, has_known_name, is_number

# In a tie the earlier wins, since it is the less likely to be part of a text.
_SEPARATORS = "\t;|,"
# Arrow needs a separator even for one column, so it gets one that nobody types.
_NO_SEPARATOR = "\x1f"
_SAMPLE_BYTES = 1 << 18


@dataclass(frozen=True)
class _Dialect:
    """A dialect shows how a file's first rows look when split at one separator."""

    separator: str
    rows: list[list[str]]
    header: int | None
    is_named: bool

    @property
    def body(self) -> list[list[str]]:
        start = 0 if self.header is None else self.header + 1
        return [row for row in self.rows[start:] if any(map(str.strip, row))]

    @property
    def width(self) -> int:
        if self.header is not None:
            return len(self.rows[self.header])
        widths = Counter(sorted(map(len, self.body)))
        return widths.most_common(1)[0][0] if widths else 1

    @property
    def regularity(self) -> float:
        width, body = self.width, self.body
        return sum(len(row) == width for row in body) / len(body) if body else 1.0

    @property
    def columns(self) -> list[tuple[str, ...]]:
        width = self.width
        return list(zip(*(row for row in self.body if len(row) == width), strict=True))

    @property
    def has_numbers(self) -> bool:
        return any(all(map(is_number, cells)) for cells in self.columns)


def read_delimited(data: bytes, options: Options) -> Rows:
    """Read a file that is known to be a table."""
    separator = options.separator
    if declared := re.match(rb'"?sep=([\t -!#-~])"?[\t,;]*\n', data, re.IGNORECASE):
        data, separator = data[declared.end() :], separator or declared[1].decode()
    if separator is None and (dialect := _best_dialect(data, options)):
        return _read(data, dialect, options)
    chosen = _NO_SEPARATOR if separator in (None, ONE_COLUMN) else str(separator)
    return _read(data, _dialect(data, chosen, options), options)


def is_delimited(data: bytes, options: Options) -> bool:
    """Say whether a file that is not named as a table cannot well be anything else."""
    if re.match(rb"sep=.\n", data):
        return True
    dialect = _best_dialect(data, options)
    if dialect is None or dialect.regularity < 0.9 or not dialect.columns:
        return False
    if dialect.header is not None and dialect.header < 5:
        is_tight = not any(cell.startswith(" ") for cell in dialect.rows[dialect.header])
        if is_tight and (dialect.is_named or dialect.has_numbers):
            return True
    all_filled = all(any(map(str.strip, cells)) for cells in dialect.columns)
    labelled = dialect.regularity == 1 and sum(map(is_wordy, dialect.columns)) == 1
    is_tabbed = dialect.separator == "\t" and len(dialect.body) > 1 and all_filled
    return is_tabbed and (labelled or options.column is not None)


def _dialect(data: bytes, separator: str, options: Options) -> _Dialect:
    sample = data[:_SAMPLE_BYTES].decode(errors="ignore").encode()
    sample = b"".join(islice(BytesIO(sample), 2 * SAMPLE_ROWS))
    rows = split_rows(normalize_quotes(sample, separator), separator)[:SAMPLE_ROWS]
    if len(data) > len(sample) and len(rows) > 1:
        rows.pop()
    header = find_header(rows, options)
    is_named = header is not None and has_known_name(rows[header], options.column)
    return _Dialect(separator, rows, header, is_named)


def _best_dialect(data: bytes, options: Options) -> _Dialect | None:
    """Return the likeliest dialect, or None if no separator makes a table.

    A header that the user chose is ignored, as it says nothing about the separator.
    """
    sample, guessing = data[:_SAMPLE_BYTES], replace(options, header=None)
    dialects = []
    for separator in _SEPARATORS:
        if separator.encode() in sample:
            with suppress(CorpusError):  # more columns than any table has: a long line of prose
                dialects.append(_dialect(data, separator, guessing))
    best = max(
        filter(_is_table, dialects),
        key=lambda dialect: (
            dialect.is_named,
            not _is_punctuation(dialect),
            round(dialect.regularity, 1),
        ),
        default=None,
    )
    return best and replace(best, header=find_header(best.rows, options))


def _is_table(dialect: _Dialect) -> bool:
    if dialect.width < 2:
        return False
    if dialect.is_named:
        return True
    body = dialect.body
    if dialect.header is None and not dialect.has_numbers and has_known_name(body[0], None):
        return len(body[0]) > 1
    if sum(len(row) > 1 for row in body) < 0.7 * len(body):
        return False
    is_headed = dialect.header is not None and dialect.regularity == 1 and len(body) > 2
    return is_headed or dialect.has_numbers or not _is_punctuation(dialect)


def _is_punctuation(dialect: _Dialect) -> bool:
    """Say whether the separator is mostly a sentence's comma or semicolon.

    A space follows such a mark, or it stands inside a number.
    """
    body = dialect.body
    punctuated = sum(
        all(
            after.startswith(" ") or (before[-1:].isdigit() and re.match(r"\d+ \w", after))
            for before, after in pairwise(row)
        )
        for row in body
    )
    return dialect.separator in ",;" and punctuated >= 0.5 * len(body)


def _read(data: bytes, dialect: _Dialect, options: Options) -> Rows:
    titles, separator = dialect.rows[: dialect.header or 0], dialect.separator
    skip = 0
    for _ in range(sum(1 + "".join(row).count("\n") for row in titles)):
        skip = data.index(b"\n", skip) + 1
    body = normalize_quotes(data[skip:], separator)
    check_size(len(split_lines(body)), dialect.width)
    grid = regular_columns(body, separator, dialect.width) or _irregular_grid(body, dialect)
    rows = read_grid(grid, options)
    shown = ONE_COLUMN if separator == _NO_SEPARATOR else separator
    return replace(rows, removed=title_note(titles) + rows.removed, separator=shown)


def _irregular_grid(data: bytes, dialect: _Dialect) -> list[pa.Array]:
    """Return the columns of uneven rows, rejoining each text split at a separator in it."""
    separator, width = dialect.separator, dialect.width
    rows = split_rows(data, separator, width)
    regular = [row for row in rows[: 5 * SAMPLE_ROWS] if len(row) == width]
    names = regular.pop(0) if dialect.header is not None and regular else [""] * width
    columns = list(zip(*regular, strict=True)) or [()] * width
    index = max(reversed(range(width)), key=lambda i: text_score(names[i], columns[i]))
    is_ambiguous = sum(map(is_wordy, columns)) > 1
    for number, row in enumerate(rows, 1):
        while len(row) > width and not row[-1].strip():
            row.pop()
        if len(row) <= width:
            continue
        if is_ambiguous:
            raise MisreadError(
                f"Row {number:,} of the table has {len(row)} cells instead of {width}. "
                f"Put double quotes around each text that holds {separator!r}."
            )
        end = index + len(row) - width + 1
        row[index:end] = [separator.join(row[index:end])]
    return to_columns(rows)
