"""The N-grams tab lists the commonest n-grams, or draws the textbook's bigram grid."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

from lm_core import Model, SettingsError
from lm_core.analysis import counts
from lm_core.analysis.matching import typed_tokens
from lm_core.base.formatting import counted
from lm_core.tokens import FIRST_TOKEN
from pages.frequencies import choices, counted_text, kwic
from pages.frequencies.choices import MAX_GRID
from pages.frequencies.token_counts import ngram_length
from pages.server.cache import cached
from pages.ui import charts, tables, tabs, text
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import bound, choice, named
from pages.workspace.best import at_order
from pages.workspace.choices import MAX_SEARCH

GRID = "bigram-grid"
GRIDS = {
    "count": (
        "Counts",
        "How often the token on the left is followed by the one on top.",
    ),
    "unsmoothed": ("Maximum likelihood", "Each count, divided by its row's total."),
    "smoothed": ("Smoothed", "The probability under a bigram model with your smoothing."),
    "reconstituted": (
        "Reconstituted counts",
        "The smoothed probability, times its row's total: what smoothing has done to the counts.",
    ),
}
SMOOTHED = ("smoothed", "reconstituted")
_commonest_ngrams = cached(counts.commonest_ngrams)


def list_or_grid(live: LiveWorkspace) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        titles = {"n-grams": "List of the commonest", GRID: "Grid of bigrams"}
        is_grid = tabs.choose_view(live, "frequencies", "Show as", titles) == GRID
        if not is_grid:
            counted_text.which_text(live)
            counted_text.hide(live)
    (_grid if is_grid else _commonest)(live)


def _commonest(live: LiveWorkspace) -> None:
    with st.container(horizontal=True):
        order = ngram_length(live, choices.NGRAM_LENGTH)
        prefix = choice(live, st.text_input, "Starting with", choices.PREFIX, max_chars=MAX_SEARCH)
        token = choice(
            live, st.text_input, "Containing the token", choices.CONTAINING, max_chars=MAX_SEARCH
        )
    work = live.workspace
    plain, name = counted_text.plain_counts(work, order), counted_text.text_of(work).name
    stopwords = counted_text.stopwords_of(work)
    table, matching = _commonest_ngrams(plain, prefix, token, stopwords=stopwords)
    if table.empty:
        remedy = "Clear a filter, hide less, or change the order."
        if (typed := len(typed_tokens(plain, prefix))) > order:
            remedy = f"“Starting with” has {typed} tokens, punctuation included. Raise the order."
        st.info(f"No n-gram of the {name} fits. {remedy}")
        return
    left, right = st.columns([6, 5], gap="medium")
    with left:
        st.caption(
            f"The commonest {len(table):,} of {matching:,} in the {name}. "
            "Select one to see its lines."
        )
        row = min(live[choices.NGRAM_ROW], len(table) - 1)
        key, record = bound(
            live, "ngram-row", row, lambda new: live.choose(choices.NGRAM_ROW, new), _selected_row
        )
        tables.table(
            table.drop(columns="ids"),
            "ngrams-found",
            "The commonest n-grams with their counts",
            {"P(w | h)": "percent"},
            key=key,
            on_select=record,
            selection_mode=["single-row-required", "single-cell"],
            selection_default={"selection": {"rows": [row]}},
        )
    with right:
        match = lines(plain, table.ids.iloc[row], name)
        if not plain.tokenizer.keeps_spaces and min(table.ids.iloc[row]) >= FIRST_TOKEN:
            kwic.link(live, match, match_case=not plain.tokenizer.lowercase)


def _selected_row(state: Any) -> int:
    """Return the selected row, even where a click on its text selected only one cell."""
    rows = [*(row for row, _ in state["selection"].get("cells", [])), *state["selection"]["rows"]]
    return int(rows[0]) if rows else 0


def lines(model: Model, ngram: Sequence[int], where: str = "training text") -> str:
    """Draw the n-gram's KWIC lines, and return its spelling in the first of them."""
    ngram_ids = np.array(ngram)
    found, occurrences = counts.lines_in_context(model, ngram_ids)
    name = text.code(model.vocabulary.ngram_label(ngram_ids))
    first = f" Here are the first {len(found)}." if len(found) < occurrences else ""
    st.caption(f"{name} occurs {counted(occurrences, 'time')} in the {where}.{first}")
    text.concordance(zip(found.before, found.match, found.after, strict=True))
    tables.download("lines-in-context", lambda: found)
    return str(found["match"].iloc[0]) if occurrences else ""


def _grid(live: LiveWorkspace) -> None:
    model = live.ngram_model
    common = counts.commonest_tokens(model, 8)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        box = {"max_chars": MAX_GRID, "placeholder": common[:80]}
        typed = choice(live, st.text_input, "Tokens of the grid", choices.GRID_TOKENS, **box)
        kinds = named({kind: label for kind, (label, _) in GRIDS.items()})
        column = choice(
            live, st.segmented_control, "Show", choices.GRID, required=True, wrap=True, **kinds
        )
    _, meaning = GRIDS[column]
    bigrams = at_order(model, 2, live.parts.development)
    try:
        table = counts.bigram_grid(bigrams, typed or common)
    except SettingsError as error:
        st.info(str(error))
        return
    notes = [
        meaning,
        "A row's total is how often any token follows, in the training text. "
        f"The vocabulary size is V = {bigrams.vocab_size:,}.",
    ]
    if column in SMOOTHED:
        notes.append(f"Model: {bigrams.describe()}.")
    if not table.known.all():
        notes.append(
            "An unknown token never occurs in training, and a cut one no more often than the "
            "cut-off. The model reads both as ⟨unk⟩, and does not use their own counts."
        )
    text.notes(notes)
    rows = table["first"].str[: charts.MAX_HEADING] + table.total.map(" ({:,})".format)
    titles = "Next token", "Previous token (row total)", column
    charts.heat_map(table.assign(row=rows), ("second", "row", column), titles, meaning)
    tables.download("bigram-grid", lambda: table)
