"""A note says that a unigram ignores word order, wherever that would puzzle a newcomer."""

from functools import partial

import streamlit as st

from pages.ui.live import LiveWorkspace
from pages.ui.widgets import button
from pages.workspace import edits
from pages.workspace.choices import UNSMOOTHED


def offer_trigram(live: LiveWorkspace, consequence: str) -> None:
    if live.has_counts and live.settings.order == 1:
        unit = live.settings.unfitted_tokenizer.unit
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(f"A unigram ignores {unit} order, {consequence}.")
            button(live, "Use a trigram", "use-trigram", partial(_use_trigram, live))


def _use_trigram(live: LiveWorkspace) -> None:
    live.workspace = edits.with_order_and_method(live.workspace, 3, live.settings.smoothing.name)
    # On a small corpus, smoothing drops the context so often that the text would stay a jumble.
    live.choose(UNSMOOTHED, True)
