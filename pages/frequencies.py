import streamlit as st

from pages.ui import frame, widgets
from pages.ui.widgets import Tab
from pages.views import contrast, frequencies, ngrams

st.title("Frequencies")
widgets.tabs(
    frame.own_workspace(),
    "frequencies",
    [
        Tab("tokens", "Tokens", frequencies.tokens, needs_counts=True),
        Tab("n-grams", "N-grams", ngrams.commonest, needs_counts=True),
        Tab("bigram-grid", "Bigram grid", ngrams.grid, needs_counts=True),
        Tab("zipf-and-growth", "Zipf and growth", frequencies.laws, needs_counts=True),
        Tab("rare-events", "Rare events", frequencies.rare_events, needs_counts=True),
        Tab("two-corpora", "Two corpora", contrast.two_corpora),
    ],
)
