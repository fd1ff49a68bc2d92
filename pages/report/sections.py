"""The report stacks the other pages' views, one below the other, for the browser to print."""

import streamlit as st

from lm_core.base.formatting import listed
from pages.compare_models import pins, predictions, ranking
from pages.compare_sentences import cards
from pages.corpus import reading_options, sources, summary
from pages.frequencies import token_counts
from pages.generate import samples
from pages.tune import curves, measures
from pages.ui import frame, sharing, sidebar
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import View
from pages.workspace import links
from pages.workspace.snippet import as_python

MAX_LINK, MAX_PYTHON = 400, 2000


def draw(live: LiveWorkspace) -> None:
    """Draw every section. One that cannot be computed says why, in its place."""
    work = live.workspace
    sections: dict[str, View | None] = {
        "Corpus": _corpus,
        "Settings": _settings,
        "Perplexity": measures.headline,
        "Curves": curves.parameter_and_cutoff if live.has_counts else None,
        "Frequencies": token_counts.bars_and_curve,
        "Example sentences" if work.sentences is None else "Typed sentences": cards.ranked,
        "Samples": _samples,
        "Ranking of the models": ranking.ranking if work.pins else None,
        "Classification": predictions.on_held_out if pins.can_classify(live) else None,
        "To reproduce this": _reproducing,
    }
    st.text(f"Name: {'_' * 40}")
    live.visit.is_printing = True
    try:
        for title, view in sections.items():
            if view:
                with st.container(key=f"section-{title}", gap="xsmall"):
                    st.subheader(title, anchor=False, divider="gray")
                    with frame.error_boundary(live, title):
                        view(live)
    finally:
        live.visit.is_printing = False


def _corpus(live: LiveWorkspace) -> None:
    summary.summary(live)
    sources.credit(live)
    reading_options.how_it_was_read(live)


def _settings(live: LiveWorkspace) -> None:
    with st.container(horizontal=True):
        sidebar.settings(live, sidebar.Acts.MODEL)


def _samples(live: LiveWorkspace) -> None:
    samples.controls(live)
    samples.samples(live)


def _reproducing(live: LiveWorkspace) -> None:
    link = links.link_to(live.workspace, "tune")
    if not link.uploaded and len(address := sharing.address_of("tune", link)) <= MAX_LINK:
        st.write(f"This link leaves out {listed(link.typed)}." if link.typed else "Open this link.")
        st.code(address, language=None, wrap_lines=True)
    if len(python := as_python(live.workspace)) <= MAX_PYTHON:
        st.write("These lines build the model. Run them beside any uploaded files.")
        st.code(python, wrap_lines=True)
    else:
        st.write("“Save my work” gives a file that holds all of this.")
