"""Two corpora, or two labels of one, side by side."""

from dataclasses import replace

import streamlit as st

from lm_core import Corpus, analysis, library
from lm_core.analysis import distinctive_tokens
from lm_core.base.formatting import counted
from pages.ui import charts, tables
from pages.ui.chart_specs import Axis
from pages.ui.state import LiveWorkspace
from pages.ui.widgets import persistent
from pages.views.choosing import entry_label
from pages.workspace.source import Source, given_parts, load


def _choices(live: LiveWorkspace) -> dict[str, Source]:
    """The current corpus's labels first, so that they are the pair shown at once."""
    source = live.source
    corpus = given_parts(source).train
    choices = {
        f"{column}: {value}": replace(source, label_column=column, label_values=(value,))
        for column in corpus.labels
        for value in corpus.label_values(column)[:50]
    }
    choices[f"{live.parts.train.name} (current)"] = source
    others = [
        e for e in library.entries() if e.key not in (source.main, "toy") and library.is_ready(e)
    ]
    choices |= {entry_label(entry): Source(entry.key) for entry in others}
    return choices | {f"{pin.name} (pinned)": pin.source for pin in live.workspace.pins}


def two_corpora(live: LiveWorkspace) -> None:
    choices, settings = _choices(live), live.settings
    st.write("The tokens that each training text uses far more than the other.")
    columns = st.columns(2, gap="medium")
    corpora: list[Corpus] = []
    for side, (column, label) in enumerate(zip(columns, ("First", "Second"), strict=True)):
        widget = persistent(live, f"contrast-{side}-{hash(live.source.cache_key)}")
        hint = "To compare with an upload, pin a model of it on the Compare models page."
        name = column.selectbox(label, choices, side, help=hint, **widget)
        with st.spinner("Reading…"):
            corpora.append(load(choices[name]).train)
    table = distinctive_tokens(corpora[0], corpora[1], settings.unfitted_tokenizer)
    if table.empty:
        st.info("These two use every token equally often. Choose another pair.")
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
