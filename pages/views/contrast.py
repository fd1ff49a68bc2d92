"""Two corpora, or two labels of one, side by side."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from lm_core import Corpus, analysis, library
from lm_core.analysis import distinctive_tokens
from lm_core.base.formatting import counted
from pages.ui import charts, tables
from pages.ui.chart_specs import Axis
from pages.ui.state import LiveWorkspace
from pages.ui.widgets import persistent
from pages.views.choosing import entry_label
from pages.workspace.source import Source, load


def _choices(live: LiveWorkspace) -> dict[str, Callable[[], Corpus]]:
    """The current corpus's labels first, so that they are the pair shown at once."""
    source, current = live.source, live.parts.train
    choices: dict[str, Callable[[], Corpus]] = {}
    # A label's texts are taken from the training text, so that its counts are part of the whole's.
    for training in (_training(replace(source, label_values=())), current):
        for column in training.labels:
            for value in training.label_values(column)[:50]:
                choices[f"{column}: {value}"] = partial(training.select, column, value)
    choices[f"{current.name} (current)"] = lambda: current
    others = {
        entry_label(entry): Source(entry.key)
        for entry in library.entries()
        if entry.key not in (source.main, "toy") and library.is_ready(entry)
    }
    others |= {f"{pin.name} (pinned)": pin.source for pin in live.workspace.pins}
    return choices | {name: partial(_training, other) for name, other in others.items()}


def _training(source: Source) -> Corpus:
    return load(source).train


def two_corpora(live: LiveWorkspace) -> None:
    choices, settings = _choices(live), live.settings
    st.write(
        "The tokens that take a larger share of one training text than of the other. "
        "A score below 2 may well be chance."
    )
    columns = st.columns(2, gap="medium")
    corpora: list[Corpus] = []
    for side, (column, label) in enumerate(zip(columns, ("First", "Second"), strict=True)):
        widget = persistent(live, f"contrast-{side}-{hash(live.source.cache_key)}")
        hint = "To compare with an upload, pin a model of it on the Compare models page."
        name = column.selectbox(label, choices, side, help=hint, **widget)
        with st.spinner("Reading…"):
            corpora.append(choices[name]())
    table = distinctive_tokens(corpora[0], corpora[1], settings.unfitted_tokenizer)
    if table.empty:
        st.info("These two give every token the same share. Choose another pair.")
        return
    for column, corpus, sign in zip(columns, corpora, (1, -1), strict=True):
        with column:
            size = analysis.size_of_training(corpus, settings)
            st.caption(f"{counted(size.tokens, 'token')}, {size.distinct:,} different")
            own = table[table.score * sign > 0].assign(score=lambda rows: rows.score.abs())
            axis = Axis("Distinctiveness (z-score of the log odds)")
            charts.bars(
                own, "token", {"score": "score"}, axis, "This side's most distinctive tokens"
            )
    tables.table(table, "distinctive-tokens", "The distinctive tokens with their counts")
