"""CSV and TSV: which separator a file uses, if any, and its grid of cells."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise

import pyarrow as pa

from lm_core.base.errors import CorpusError
from lm_core.text.reading.cells import regular_columns, split_rows
from lm_core.text.reading.content import Rows
from lm_core.text.reading.headers import Row, find_header, has_known_name, is_number
from lm_core.text.reading.scanning import is_filled, matches, split_lines
from lm_core.text.reading.tables import (
    SAMPLE_ROWS,
    check_size,
    read_grid,
    text_score,
    title_note,
    to_columns,
)

# In a tie the earlier wins, since it is the less likely to be part of a text.
_SEPARATORS = "\t;|,"
# Decoded text never holds this character, so it leaves each row one cell.
_NO_SEPARATOR = "\0"
_SAMPLE_BYTES = 1 << 18


@dataclass(frozen=True)
class _Dialect:
    """How a file's first rows look when split at one separator."""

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


def read_delimited(data: bytes, column: str | None) -> Rows:
    """Read a file whose name says that it is a table."""
    if declared := re.match(rb'"?sep=([\t -~])"?[\t,;]*\n', data, re.IGNORECASE):
        data = data[declared.end() :]
        return _read(data, _dialect(data, declared[1].decode(), column), column)
    dialect = _best_dialect(data, column) or _dialect(data, _NO_SEPARATOR, column)
    return _read(data, dialect, column)


def read_if_delimited(data: bytes, column: str | None) -> Rows | None:
    """Read a file of any other name as a table, but only if it cannot well be anything else."""
    if re.match(rb"sep=.\n", data):
        return read_delimited(data, column)
    dialect = _best_dialect(data, column)
    if dialect is None or dialect.regularity < 0.9 or not dialect.columns:
        return None
    if dialect.header is not None and dialect.header < 5:
        is_tight = not any(cell.startswith(" ") for cell in dialect.rows[dialect.header])
        if is_tight and (dialect.is_named or dialect.has_numbers):
            return _read(data, dialect, column)
    all_filled = all(any(map(str.strip, cells)) for cells in dialect.columns)
    if dialect.separator == "\t" and len(dialect.body) > 1 and all_filled:
        labelled = dialect.regularity == 1 and len(_wordy_columns(dialect.columns)) == 1
        if labelled or column is not None:
            return _read(data, dialect, column)
    return None


def _dialect(data: bytes, separator: str, column: str | None) -> _Dialect:
    sample = data[:_SAMPLE_BYTES].decode(errors="ignore")
    rows = list(
        islice(split_rows(sample, separator, _is_multiline(sample, separator)), SAMPLE_ROWS)
    )
    if len(data) > _SAMPLE_BYTES and len(rows) > 1:
        rows.pop()
    header = find_header(rows, column)
    is_named = header is not None and has_known_name(rows[header], column)
    return _Dialect(separator, rows, header, is_named)


def _best_dialect(data: bytes, column: str | None) -> _Dialect | None:
    sample = data[:_SAMPLE_BYTES]
    dialects = []
    for separator in _SEPARATORS:
        if separator.encode() in sample:
            try:
                dialects.append(_dialect(data, separator, column))
            except CorpusError:
                continue  # More columns than any table has: a long line of prose.
    return max(
        filter(_is_table, dialects),
        key=lambda dialect: (
            dialect.is_named,
            not _is_punctuation(dialect),
            round(dialect.regularity, 1),
        ),
        default=None,
    )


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
    """In a sentence a space follows a comma or semicolon, or it stands inside a number."""
    body = dialect.body
    punctuated = sum(
        all(
            after.startswith(" ") or (before[-1:].isdigit() and re.match(r"\d+ \w", after))
            for before, after in pairwise(row)
        )
        for row in body
    )
    return dialect.separator in ",;" and punctuated >= 0.5 * len(body)


def _is_multiline(text: str | bytes, separator: str) -> bool:
    """False if each line is plainly a row, so that two stray quotes cannot pair up across rows."""
    lines = split_lines(text.encode() if isinstance(text, str) else text)
    lines = lines.filter(is_filled(lines))[1:]
    row = "\t" if separator == "\t" else rf"^\d+{re.escape(separator)}"
    return separator == _NO_SEPARATOR or not matches(lines, row).all()


def _read(data: bytes, dialect: _Dialect, column: str | None) -> Rows:
    titles = dialect.rows[: dialect.header or 0]
    skip = 0
    for _ in range(sum(1 + "".join(row).count("\n") for row in titles)):
        skip = data.index(b"\n", skip) + 1
    grid = _regular_grid(data, dialect, skip) or _irregular_grid(data[skip:], dialect)
    rows = read_grid(grid, column)
    return replace(rows, removed=title_note(titles) + rows.removed)


def _regular_grid(data: bytes, dialect: _Dialect, skip: int) -> list[pa.Array] | None:
    # Arrow needs a real separator even for one column.
    separator = "\x1f" if dialect.separator == _NO_SEPARATOR else dialect.separator
    lines = len(split_lines(data)) - data.count(b"\n", 0, skip)
    check_size(lines, dialect.width)
    grid = regular_columns(data, separator, dialect.width, skip)
    if grid and len(grid[0]) < lines and not _is_multiline(data[skip:], dialect.separator):
        return None
    return grid


def _irregular_grid(data: bytes, dialect: _Dialect) -> list[pa.Array]:
    """Rows with too many cells have separators in their text, which is put together again."""
    separator, width = dialect.separator, dialect.width
    rows = list(split_rows(data.decode(), separator, _is_multiline(data, separator)))
    regular = [row for row in rows[: 5 * SAMPLE_ROWS] if len(row) == width]
    names = regular.pop(0) if dialect.header is not None and regular else [""] * width
    columns = list(zip(*regular, strict=True)) or [()] * width
    index = max(reversed(range(width)), key=lambda i: text_score(names[i], columns[i]))
    is_ambiguous = len(_wordy_columns(columns)) > 1
    for number, row in enumerate(rows, 1):
        while len(row) > width and not row[-1].strip():
            row.pop()
        if len(row) <= width:
            continue
        if is_ambiguous:
            raise CorpusError(
                f"Row {number:,} of the table has {len(row)} cells instead of {width}. "
                f"Put double quotes around each text that holds {separator!r}."
            )
        end = index + len(row) - width + 1
        row[index:end] = [separator.join(row[index:end])]
    return to_columns(rows)


def _wordy_columns(columns: Sequence[Row]) -> list[Row]:
    return [
        cells for cells in columns if sum(len(cell.split()) for cell in cells) > 2.5 * len(cells)
    ]
