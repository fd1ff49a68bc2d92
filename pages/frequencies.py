import streamlit as st

from pages.ui import state, widgets
from pages.views import contrast, frequencies, ngrams

st.title("Frequencies")
widgets.tabs(
    state.live(),
    "frequencies",
    {
        "Tokens": frequencies.tokens,
        "N-grams": ngrams.commonest,
        "Bigram grid": ngrams.grid,
        "Zipf and growth": frequencies.laws,
        "Rare events": frequencies.rare_events,
        "Two corpora": contrast.two_corpora,
    },
)
