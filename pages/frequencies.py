import streamlit as st

from pages.ui import frame, tabs
from pages.ui.sidebar import Acts
from pages.ui.tabs import Tab
from pages.views import concordance, contrast, counted_text, frequencies, ngrams

live = frame.own_workspace()
st.title("Frequencies")
on_tokens = Acts.ANY_ORDER if counted_text.text_of(live.workspace).is_training else Acts.COUNTS
on_ngrams = Acts.COUNTS
if live.workspace.places.get("frequencies") == ngrams.GRID:
    on_ngrams = Acts.ANY_ORDER if live.views.grid in ngrams.SMOOTHED else Acts.COUNTS | Acts.CUTOFF
tabs.draw(
    live,
    "frequencies",
    [
        Tab("tokens", "Tokens", frequencies.tokens_tab, acts=on_tokens, also=frequencies.CHARTS),
        Tab("n-grams", "N-grams", ngrams.list_or_grid, acts=on_ngrams, also=[ngrams.GRID]),
        Tab(concordance.TAB, "Concordance", concordance.every_hit, acts=Acts.NOTHING),
        Tab("two-corpora", "Keywords", contrast.keywords, acts=Acts.TOKENS),
    ],
)
