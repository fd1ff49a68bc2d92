"""This module cleans a file's content, and cuts it into texts of the chosen unit."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from lm_core.text.reading.arrow_strings import has_text, joined_runs, strings
from lm_core.text.reading.character_repairs import repair_characters
from lm_core.text.reading.cleaning import (
    Cleaned,
    on_one_line,
    remove_aozora,
    remove_gutenberg,
    remove_line_breaks,
    remove_markers,
    remove_tags,
    split_at_markers,
    without_markers,
)
from lm_core.text.reading.content import NoTextError, Prose, Rows
from lm_core.text.reading.layout import Layout, find_layout, is_tokenised, paragraphs
from lm_core.text.reading.options import Options
from lm_core.text.reading.sentences import split_sentences


def typed_texts(
    text: str, clean: bool = True, unit: str = "line", language: str = "en"
) -> list[str]:
    """Return the lines that someone typed, or their sentences, trimmed and without blank ones."""
    lines = strings(map(without_markers if clean else str.strip, re.split(r"[\r\n]", text)))
    if clean:
        lines, _ = repair_characters(lines)
    if unit == "sentence":
        lines, _ = split_sentences(lines, language)
    return list(filter(None, map(str.strip, lines.to_pylist())))


def segment_prose(prose: Prose, options: Options) -> Rows:
    rows, unit = Rows(prose.lines, removed=prose.removed, unit="line"), options.unit
    _require_text(rows)
    if options.clean:
        rows = _cleaned(rows, remove_gutenberg, remove_aozora)
        unmarked = _cleaned(rows, split_at_markers)
        if unit == "auto" and unmarked.removed != rows.removed:
            unit = "line"
        rows = unmarked if prose.is_markup else _cleaned(unmarked, remove_tags)
        # Such a file is a published data set, whose figures depend on its very characters.
        if not is_tokenised(rows.texts):
            rows = _cleaned(rows, partial(repair_characters, entities=not prose.is_markup))
        _require_text(rows)
    if unit == "line":
        return rows
    if unit == "file":
        return _whole(rows, options.clean, is_wrapped=True)
    layout = find_layout(rows.texts, options.language)
    if unit == "auto" and layout in (Layout.ITEMS, Layout.VERSE):
        return rows
    texts = paragraphs(rows.texts, layout, for_sentences=unit != "paragraph")
    rows = replace(rows, texts=texts, unit="paragraph")
    return rows if unit == "paragraph" else _sentences(rows, options)


def segment_rows(rows: Rows, options: Options) -> Rows:
    """Clean the rows and cut them into texts. A row counts as both a line and a paragraph."""
    _require_text(rows)
    if options.clean:
        rows = _cleaned(rows, remove_markers, remove_tags, repair_characters, remove_line_breaks)
        _require_text(rows)
    if options.unit == "file":
        return _whole(rows, options.clean, is_wrapped=False)
    return _sentences(rows, options) if options.unit == "sentence" != rows.unit else rows


def _require_text(rows: Rows) -> None:
    if not has_text(rows.texts):
        raise NoTextError("There is no text in this file. Choose one that is not blank.")


def _cleaned(rows: Rows, *steps: Callable[[pa.Array], Cleaned]) -> Rows:
    for step in steps:
        texts, removed = step(rows.texts)
        rows = replace(rows, texts=texts, removed=rows.removed + removed)
    return rows


def _whole(rows: Rows, clean: bool, is_wrapped: bool) -> Rows:
    text = joined_runs(pc.utf8_rtrim(rows.texts, "\n"), [0], "\n")
    return replace(
        rows, texts=on_one_line(text, is_wrapped) if clean else text, labels={}, unit="file"
    )


def _sentences(rows: Rows, options: Options) -> Rows:
    texts, origins = split_sentences(rows.texts, options.language)
    labels = {name: values.take(origins) for name, values in rows.labels.items()}
    return replace(rows, texts=texts, labels=labels, unit="sentence")
