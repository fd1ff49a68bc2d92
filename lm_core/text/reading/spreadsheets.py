"""Excel workbooks."""

import datetime
import io
import zipfile
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from lm_core.text.reading.archives import unzip
from lm_core.text.reading.content import Rows
from lm_core.text.reading.headers import TEXT_NAMES, last_word, same_name
from lm_core.text.reading.limits import Budget
from lm_core.text.reading.scanning import strings
from lm_core.text.reading.tables import (
    check_size,
    choose_texts,
    constant,
    name_columns,
    stack_labels,
    to_columns,
)
from lm_core.text.reading.upload import parsing


def read_workbook(data: bytes, column: str | None, budget: Budget) -> Rows:
    """The texts of every visible sheet that has the same kind of column as the fullest one."""
    with parsing("Excel workbook"):
        tables = {name: name_columns(grid, column) for name, grid in _sheets(data, budget)}
    tables = {name: named for name, named in tables.items() if named[0]}
    having = [
        name
        for name, (table, _) in tables.items()
        if column is None or any(same_name(heading, column) for heading in table)
    ]
    sheets = {
        name: choose_texts(tables[name][0], column, tables[name][1]) for name in having or tables
    }
    if not sheets:
        return Rows(strings([]))
    main = max(sheets.values(), key=lambda rows: (_is_named_text(rows), rows.texts.nbytes))
    kept = {name: rows for name, rows in sheets.items() if _belongs(rows, main)}
    removed = [note for rows in kept.values() for note in rows.removed]
    removed += [
        f"the sheet “{name}”, which has no column “{main.column}”"
        for name in tables
        if name not in kept
    ]
    labels = stack_labels([(len(rows.texts), rows.labels) for rows in kept.values()])
    if len(kept) > 1:
        labels["sheet"] = pa.concat_arrays([constant(n, len(r.texts)) for n, r in kept.items()])
    texts = pa.concat_arrays([rows.texts for rows in kept.values()])
    columns = dict.fromkeys(heading for table, _ in tables.values() for heading in table)
    return Rows(texts, main.column, tuple(columns), labels, tuple(removed))


def _is_named_text(rows: Rows) -> bool:
    return last_word(rows.column or "") in TEXT_NAMES


def _belongs(rows: Rows, main: Rows) -> bool:
    return same_name(rows.column or "", main.column or "") or _is_named_text(rows)


def _sheets(data: bytes, budget: Budget) -> Iterator[tuple[str, list[pa.Array]]]:
    import openpyxl

    # openpyxl sets no limit on what it unpacks, so it gets the parts already unpacked.
    unpacked = io.BytesIO()
    with zipfile.ZipFile(unpacked, "w") as archive:
        for name, part in unzip(data, budget, r".*\.(xml|rels)").items():
            archive.writestr(name, part)
    workbook = openpyxl.load_workbook(unpacked, read_only=True, data_only=True, keep_links=False)
    for sheet in workbook.worksheets:
        if sheet.sheet_state == "visible":
            yield sheet.title, to_columns(_rows(sheet, budget))


def _rows(sheet: Any, budget: Budget) -> list[list[str]]:
    # Some programs state a wrong size for the sheet, and rows beyond it would be lost.
    sheet.reset_dimensions()
    rows: list[list[str]] = []
    width = 1
    for count, values in enumerate(sheet.iter_rows(values_only=True), 1):
        check_size(count, 1)
        row = [_cell(value) for value in values]
        while row and not row[-1]:
            row.pop()
        if row or (rows and rows[-1]):
            rows.append(row)
            width = max(width, len(row))
            check_size(len(rows), width)
            # One stored string can fill any number of cells.
            budget.spend(sum(map(len, row)))
    return rows


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    # Excel stores a carriage return inside a cell in this escaped form.
    return "" if value is None else str(value).replace("_x000D_", "")
