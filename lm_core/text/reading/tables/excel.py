"""This module reads Excel workbooks."""

import datetime
import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pyarrow as pa

from lm_core.base.errors import CorpusError
from lm_core.text.reading.archives import unzip
from lm_core.text.reading.arrow_strings import matches, strings
from lm_core.text.reading.content import Rows
from lm_core.text.reading.decoding import join_surrogates
from lm_core.text.reading.limits import Budget, check_size
from lm_core.text.reading.options import Options
from lm_core.text.reading.tables.columns import (
    SAMPLE_ROWS,
    Table,
    choose_texts,
    constant,
    is_wordy,
    name_columns,
    stack_labels,
    to_columns,
)
from lm_core.text.reading.tables.headers import TEXT_NAMES, last_word, same_name
from lm_core.text.reading.upload import reporting_damage

# Stands for a formula with no result. No real cell can hold it, and like a number it is no word.
_UNCALCULATED = "0\0"
_FORMULA = (
    rb'<c ((?:[^t\W]\w*="[^"]*" ?|t="n" ?)*)>'  # a cell that is not marked as holding text,
    rb"\s*<f(?: [^>]*/>|[^<]*</f>)"  # its formula,
    rb"\s*(?:<v ?/>|<v>%s</v>)?\s*</c>"  # and no result
)


def read_workbook(data: bytes, options: Options, budget: Budget) -> Rows:
    """Return the texts of every visible sheet with the same kind of column as the fullest one."""
    column = options.column
    with reporting_damage("Excel workbook"):
        tables = {name: name_columns(grid, options) for name, grid in _sheets(data, budget)}
    tables = {name: table for name, table in tables.items() if table.columns}
    having = [
        name
        for name, table in tables.items()
        if column is None or any(same_name(heading, column) for heading in table.columns)
    ]
    sheets = {name: choose_texts(tables[name], column) for name in having or tables}
    if not sheets:
        return Rows(strings([]))
    main = max(sheets.values(), key=lambda rows: (_is_named_text(rows.column), rows.texts.nbytes))
    kept = {name: rows for name, rows in sheets.items() if _belongs(rows, main)}
    kept = {name: _calculated(tables[name], rows, column) for name, rows in kept.items()}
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
    columns = dict.fromkeys(heading for table in tables.values() for heading in table.columns)
    return replace(main, texts=texts, columns=tuple(columns), labels=labels, removed=tuple(removed))


def _is_named_text(column: str | None) -> bool:
    return last_word(column or "") in TEXT_NAMES


def _belongs(rows: Rows, main: Rows) -> bool:
    return same_name(rows.column or "", main.column or "") or _is_named_text(rows.column)


def _calculated(table: Table, rows: Rows, asked_for: str | None) -> Rows:
    """Refuse if the texts are, or may well be, in formulas that were saved without results."""
    missing = [name for name, cells in table.columns.items() if matches(cells, _UNCALCULATED).any()]
    looks_like_text = is_wordy(rows.texts[:SAMPLE_ROWS].to_pylist())
    is_sure = asked_for or _is_named_text(rows.column)
    for name in sorted(missing, key=lambda name: not _is_named_text(name)):
        if name == rows.column or not (is_sure or (looks_like_text and not _is_named_text(name))):
            raise CorpusError(
                f"The column “{name}” holds formulas that have not been calculated. "
                "Open the workbook in Excel or LibreOffice and save it again."
            )
    return replace(rows, labels={n: cells for n, cells in rows.labels.items() if n not in missing})


def _sheets(data: bytes, budget: Budget) -> Iterator[tuple[str, list[pa.Array]]]:
    import openpyxl

    # openpyxl sets no limit on what it unpacks, so it gets the parts already unpacked.
    parts = unzip(data, budget, r".*\.(xml|rels)")
    # A program that cannot calculate writes no result, or writes 0 and asks Excel to recalculate.
    no_result = b"0?" if b'fullCalcOnLoad="1"' in parts["xl/workbook.xml"] else b""
    unpacked = io.BytesIO()
    with zipfile.ZipFile(unpacked, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, re.sub(_FORMULA % no_result, _as_marked_text, part))
    workbook = openpyxl.load_workbook(unpacked, read_only=True, data_only=True, keep_links=False)
    for sheet in workbook.worksheets:
        if sheet.sheet_state == "visible":
            yield sheet.title, to_columns(_rows(sheet, budget))


def _as_marked_text(formula: re.Match[bytes]) -> bytes:
    return b'<c t="str" %s><v>0_x0000_</v></c>' % formula[1].replace(b't="n"', b"")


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
    if isinstance(value, str) and "_x" in value:
        from openpyxl.utils.escape import unescape

        return re.sub(r"\r\n?|\v", "\n", join_surrogates(unescape(value)))
    return "" if value is None else str(value)
