"""Cleaning a file's content, and cutting it into texts of the chosen unit."""

from collections.abc import Callable
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from lm_core.base.errors import CorpusError
from lm_core.text.reading.cleaning import (
    Cleaned,
    on_one_line,
    remove_gutenberg,
    remove_line_breaks,
    remove_markers,
    remove_tags,
)
from lm_core.text.reading.content import Prose, Rows
from lm_core.text.reading.layout import Layout, find_layout, paragraphs
from lm_core.text.reading.options import Options
from lm_core.text.reading.scanning import has_text, joined_runs
from lm_core.text.reading.sentences import split_sentences


def cut_prose(prose: Prose, options: Options, is_markup: bool) -> tuple[str, Rows]:
    """The unit that was used, and the texts. Tags that markup displays as text are kept."""
    rows, unit = Rows(prose.lines, removed=prose.removed), options.unit
    _require_text(rows)
    if options.clean:
        rows = _cleaned(rows, remove_gutenberg)
        unmarked = _cleaned(rows, remove_markers)
        if unit == "auto" and unmarked.removed != rows.removed:
            unit = "line"
        rows = unmarked if is_markup else _cleaned(unmarked, remove_tags)
        _require_text(rows)
    if unit == "line":
        return unit, rows
    if unit == "file":
        return unit, _whole(rows, options.clean)
    layout = find_layout(rows.texts)
    if unit == "auto" and layout in (Layout.ITEMS, Layout.VERSE):
        return "line", rows
    rows = replace(rows, texts=paragraphs(rows.texts, layout, for_sentences=unit != "paragraph"))
    return (unit, rows) if unit == "paragraph" else ("sentence", _sentences(rows, options))


def cut_rows(rows: Rows, options: Options) -> tuple[str, Rows]:
    """The unit that was used, and the texts. A row is a table's line and its paragraph."""
    _require_text(rows)
    if options.clean:
        rows = _cleaned(rows, remove_markers, remove_tags, remove_line_breaks)
        _require_text(rows)
    if options.unit == "file":
        return "file", _whole(rows, options.clean)
    if options.unit == "sentence":
        return "sentence", _sentences(rows, options)
    return "row", rows


def _require_text(rows: Rows) -> None:
    if not has_text(rows.texts):
        raise CorpusError("There is no text in this file. Choose one that is not blank.")


def _cleaned(rows: Rows, *steps: Callable[[pa.Array], Cleaned]) -> Rows:
    for step in steps:
        texts, removed = step(rows.texts)
        rows = replace(rows, texts=texts, removed=rows.removed + removed)
    return rows


def _whole(rows: Rows, clean: bool) -> Rows:
    text = joined_runs(pc.utf8_rtrim(rows.texts, "\n"), [0], "\n")
    return replace(rows, texts=on_one_line(text) if clean else text, labels={})


def _sentences(rows: Rows, options: Options) -> Rows:
    texts, origins = split_sentences(rows.texts, options.language)
    labels = {name: values.take(origins) for name, values in rows.labels.items()}
    return replace(rows, texts=texts, labels=labels)
