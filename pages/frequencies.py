import streamlit as st

from pages.ui import frame, tabs
from pages.ui.sidebar import Acts
from pages.ui.tabs import Tab
from pages.views import concordance, contrast, counted_text, frequencies, ngrams

live = frame.own_workspace()
st.title("Frequencies")
on_tokens = Acts.ANY_ORDER if counted_text.text_of(live.workspace).is_training else Acts.COUNTS
on_grid = Acts.ANY_ORDER if live.views.grid in ngrams.SMOOTHED else Acts.COUNTS | Acts.CUTOFF
tabs.draw(
    live,
    "frequencies",
    [
        Tab("tokens", "Tokens", frequencies.tokens_with_controls, acts=on_tokens),
        Tab(concordance.TAB, "Concordance", concordance.every_hit, acts=Acts.NOTHING),
        Tab("n-grams", "N-grams", ngrams.commonest, acts=Acts.COUNTS),
        Tab("bigram-grid", "Bigram grid", ngrams.grid, acts=on_grid),
        Tab("zipf-and-growth", "Zipf and growth", frequencies.laws, acts=Acts.TOKENS),
        Tab("rare-events", "Rare events", frequencies.rare_events, acts=Acts.COUNTS),
        Tab("two-corpora", "Two corpora", contrast.two_corpora, acts=Acts.TOKENS),
    ],
)
