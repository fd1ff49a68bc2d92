"""This module finds the column of texts, and their labels, in a grid of cells."""

import re
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lm_core.base.arrays import spread
from lm_core.base.errors import CorpusError
from lm_core.base.formatting import counted
from lm_core.text.reading.arrow_strings import flags, has_text, is_filled, strings
from lm_core.text.reading.content import Rows
from lm_core.text.reading.limits import check_size
from lm_core.text.reading.options import Options
from lm_core.text.reading.tables.headers import (
    LABEL_NAMES,
    TEXT_NAMES,
    Row,
    find_header,
    header_rows,
    last_word,
    same_name,
)

SAMPLE_ROWS = 200
_MOST_LABEL_VALUES = 50
_WORD = re.compile(r"[^\d/@_]+|.*[^\x00-\u2e7f].*")  # or a sentence, in a script without spaces


class Table(NamedTuple):
    columns: Mapping[str, pa.Array]
    removed: tuple[str, ...] = ()
    header: int | None = None  # how many rows it took, in a grid


def to_columns(rows: Sequence[Row]) -> list[pa.Array]:
    check_size(len(rows), max(map(len, rows), default=0))
    return [strings(cells) for cells in zip_longest(*rows, fillvalue="")]


def name_columns(grid: Sequence[pa.Array], options: Options) -> Table:
    """Return the grid's cells below its header, by column name."""
    grid = [cells for cells in grid if has_text(cells)]
    top = list(zip(*(cells[:SAMPLE_ROWS].to_pylist() for cells in grid), strict=True))
    header = find_header(top, options)
    if header is None:
        return Table({f"column {number}": cells for number, cells in enumerate(grid, 1)}, header=0)
    height = int(options.header or header_rows(top[header:]))
    body = [cells[header + height :] for cells in grid]
    removed = title_note(top[:header])
    # Files pasted end to end repeat their header. In a single column it could be a text.
    repeats = np.full(len(body[0]), len(body) > 1)
    for cells, name in zip(body, top[header], strict=True):
        if repeats.any():
            repeats &= flags(pc.equal(cells, name))
    if repeats.any():
        body = [cells.filter(~repeats) for cells in body]
        removed += (counted(int(repeats.sum()), "repeated header"),)
    table: dict[str, pa.Array] = {}
    for number, (cells, heading) in enumerate(zip(body, top[header], strict=True), 1):
        name = " ".join(heading.split()) or f"column {number}"
        table[f"{name} ({number})" if name in table else name] = cells
    return Table(table, removed, height)


def title_note(rows: Sequence[Row]) -> tuple[str, ...]:
    titles = [title for row in rows if (title := " ".join(" ".join(row).split()))]
    if not titles:
        return ()
    return (f"{counted(len(titles), 'title row')} above the table (“{titles[0][:60]}”)",)


def read_grid(grid: Sequence[pa.Array], options: Options) -> Rows:
    return choose_texts(name_columns(grid, options), options.column)


def choose_texts(named: Table, column: str | None) -> Rows:
    """Return the column that was asked for, or else the one most like text."""
    table, removed, header = named
    table = {name: cells for name, cells in table.items() if has_text(cells)}
    if not table:
        return Rows(strings([]))
    if column is None:
        column = max(table, key=lambda name: text_score(name, _sample(table[name])))
    elif column not in table:
        wanted = column
        column = next((name for name in table if same_name(name, wanted)), None)
        if column is None:
            raise CorpusError(f"No column '{wanted}' holds text. Choose from: {', '.join(table)}.")
    labels = {
        name: _as_label(cells)
        for name, cells in table.items()
        if name != column and _is_label(name, cells)
    }
    blank = np.flatnonzero(~is_filled(table[column]))
    if lost := int(np.any([is_filled(cells.take(blank)) for cells in table.values()], 0).sum()):
        removed += (f"{counted(lost, 'row')} with nothing in “{column}”",)
    return Rows(table[column], column, tuple(table), labels, removed, header=header)


def stack_labels(parts: Sequence[tuple[int, Mapping[str, pa.Array]]]) -> dict[str, pa.Array]:
    """Concatenate the labels of several runs of texts, each given with its length."""
    names: dict[str, str] = {}
    for _, labels in parts:
        for name in labels:
            names.setdefault(name.casefold(), name)
    folded = [(size, {n.casefold(): v for n, v in labels.items()}) for size, labels in parts]
    return {
        name: pa.concat_arrays(
            [labels.get(key, pa.nulls(size, pa.large_string())) for size, labels in folded]
        )
        for key, name in names.items()
    }


def constant(value: str, size: int) -> pa.Array:
    return pa.repeat(pa.scalar(value, pa.large_string()), size)


def text_score(name: str, cells: Sequence[str]) -> tuple[bool, float]:
    """Score how much a column is like text, by its name and by how much it says.

    Identifiers and addresses are no words, and dates and labels say the same few again and again.
    """
    chunks = {chunk for cell in cells for chunk in cell[:500].split()}
    score = sum(len(chunk.encode()) for chunk in chunks if _WORD.fullmatch(chunk))
    is_named = last_word(name) in TEXT_NAMES
    return same_name(name, "text"), (score + is_named) * (4 if is_named else 1)


def is_wordy(cells: Sequence[str]) -> bool:
    return sum(len(cell.split()) for cell in cells) > 2.5 * len(cells)


def _sample(cells: pa.Array) -> list[str]:
    return list(cells.take(spread(len(cells), 5 * SAMPLE_ROWS)).to_pylist())


def _is_label(name: str, cells: pa.Array) -> bool:
    if len(set(map(str.strip, _sample(cells)))) > _MOST_LABEL_VALUES + 1:
        return False
    values = _as_label(cells.unique()).drop_null().unique()
    repeats = len(values) < int(is_filled(cells).sum())
    return len(values) <= _MOST_LABEL_VALUES and (repeats or last_word(name) in LABEL_NAMES)


def _as_label(cells: pa.Array) -> pa.Array:
    trimmed = pc.utf8_trim_whitespace(cells)
    filled = is_filled(trimmed)
    return trimmed if filled.all() else pc.if_else(filled, trimmed, None)
