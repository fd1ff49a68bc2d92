"""Each guess about how to read a file has a control that overrules it, beside a preview."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from lm_core import Corpus
from lm_core.base.formatting import counted
from lm_core.text import ENCODINGS, FORMATS, LANGUAGES, SEPARATORS, UNITS, Reading
from pages.corpus import summary
from pages.ui import tables, text
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import control, fold, named
from pages.workspace import edits
from pages.workspace.overview import files_read
from pages.workspace.source import Source, Uploads, given_files, given_parts, given_rows

AUTOMATIC, PREVIEWED = "Automatic", 5


class _Guess(NamedTuple):
    label: str
    names: Mapping[Any, str]
    help: str


_GUESSES = {
    "format": _Guess(
        "Read as", {name: name for name in FORMATS}, "“text” takes the file as it is."
    ),
    "encoding": _Guess(
        "Encoding", {name: name for name in ENCODINGS}, "Change this if letters look garbled."
    ),
    "separator": _Guess("Separator", SEPARATORS, "What stands between the cells of a row."),
    "header": _Guess(
        "Header",
        {0: "none", 1: "1 row", 2: "2 rows", 3: "3 rows"},
        "The rows at the top that name the columns, and are not counted.",
    ),
    "column": _Guess("Column with the texts", {}, "Only this column is counted."),
    "unit": _Guess(
        "Split into texts by",
        {unit: unit for unit in UNITS[1:]},
        "N-grams never cross from one text to the next. Held-out text is cut in the same way.",
    ),
    "language": _Guess("Language", LANGUAGES, "Whose abbreviations do not end a sentence."),
}


def how_it_was_read(live: LiveWorkspace) -> None:
    source = live.source
    corpus = given_parts(source).train
    with fold(live, "How it was read and split", expanded=isinstance(source.main, Uploads)):
        left, right = st.columns(2, gap="medium")
        with st.container() if live.visit.is_printing else left:
            if isinstance(source.main, Corpus):
                st.caption("To read saved texts in another way, upload their files again.")
            else:
                _controls(live, corpus.readings)
        if not live.visit.is_printing:
            with right:
                _first_texts(source)
        if len(corpus.readings) > 1:
            tables.table(files_read(corpus), "files", "How each file was read")
        summary.splitting(live)
    rows = corpus
    if source.unit == "file" and not isinstance(source.main, Corpus):
        rows = given_rows(replace(source, unit="line"))["training"]
    if rows.labels:
        with st.container(horizontal=True):
            _labels(live, rows)


def _first_texts(source: Source) -> None:
    for role, part in given_parts(source).parts().items():
        whose = "" if role == "training" else f" of the {role} text"
        st.caption(f"The first of {counted(len(part), part.unit)}{whose}")
        first = part[: PREVIEWED if role == "training" else 2]
        text.cards(text.card(text.plain(each, 200), []) for each in first)


def _controls(live: LiveWorkspace, readings: Sequence[Reading]) -> None:
    """Draw the reading options that apply to these files, and any that are already set."""
    source = live.source
    acts = {
        "format": any(file.encoding for file in readings),
        "encoding": any(file.encoding for file in readings),
        "separator": any(file.separator for file in readings),
        "header": any(file.header is not None for file in readings),
        "column": any(len(file.columns) > 1 for file in readings),
        "unit": True,
        "language": any(file.unit == "sentence" for file in readings),
    }
    shown = [field for field in _GUESSES if acts[field] or getattr(source, field) is not None]
    for first in range(0, len(shown), 2):
        for column, field in zip(st.columns(2), shown[first : first + 2], strict=False):
            with column:
                overrule(live, field, source, readings, partial(_change, live))
    control(
        live,
        st.toggle,
        "Clean the text",
        "clean",
        source.clean,
        lambda clean: live.take(edits.with_cleaning(live.workspace, clean)),
        help="Removes licences, HTML tags, invisible characters and line breaks inside a text.",
    )


def _change(live: LiveWorkspace, **option: Any) -> None:
    """Set a reading option, and reset those that depend on it, such as a table's columns."""
    if option.keys() & {"format", "separator", "header"}:
        option |= {"column": None, "label_column": None, "label_values": ()}
    if "format" in option:
        option |= {"separator": None, "header": None}
    live.change_source(**option)


def overrule(
    live: LiveWorkspace,
    field: str,
    source: Source,
    readings: Sequence[Reading],
    change: Callable[..., object],
    name: str = "read",
) -> None:
    """Draw a select box whose first entry leaves the option automatic and names the guess."""
    label, names, hint = _GUESSES[field]
    names = names or {column: column for file in readings for column in file.columns}
    unchosen, value, automatic = getattr(Source, field), getattr(source, field), AUTOMATIC
    if value == unchosen and readings:
        if field == "language":
            found = [given_files(source)["training"][1].language]
        else:
            found = [getattr(file, field) for file in readings]
        chosen = dict.fromkeys(names.get(each, str(each)) for each in found if each is not None)
        automatic = f"{', '.join(list(chosen)[:3])} (auto)"
    options = {"": automatic} | {str(key): title for key, title in names.items()}
    values = {"": unchosen} | {str(key): key for key in (*names, value)}
    shown = "" if value == unchosen else str(value)
    control(
        live,
        st.selectbox,
        label,
        f"{name}-{field}-{hash(automatic)}",  # a list does not notice that an entry is renamed
        shown,
        lambda key: change(**{field: values[key]}),
        **named(options if shown in options else options | {shown: shown}),
        help=hint,
    )


def _labels(live: LiveWorkspace, corpus: Corpus) -> None:
    source = live.source
    simplest = min(corpus.labels, key=lambda name: len(corpus.label_values(name)))
    column = source.label_column if source.label_column in corpus.labels else simplest
    control(
        live,
        st.selectbox,
        f"Select {corpus.unit}s by",
        "label-column",
        column,
        lambda chosen: live.change_source(label_column=chosen, label_values=()),
        options=corpus.labels,
        help="A column with few different values, or the file that a text came from.",
    )
    values = corpus.label_values(str(column))
    control(
        live,
        st.multiselect,
        "Keep only",
        "label-values",
        [value for value in source.label_values if value in values],
        lambda chosen: live.change_source(label_column=column, label_values=tuple(chosen)),
        options=values,
        placeholder=f"All {corpus.unit}s",
        help="For example, only the positive reviews.",
    )
