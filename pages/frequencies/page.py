import streamlit as st

from pages.frequencies import choices, counted_text, keywords, kwic, ngram_counts, token_counts
from pages.ui import frame, tabs
from pages.ui.sidebar import Acts
from pages.ui.tabs import Tab

live = frame.own_workspace()
st.title("Frequencies")
on_tokens = Acts.ANY_ORDER if counted_text.text_of(live.workspace).is_training else Acts.COUNTS
on_ngrams = Acts.COUNTS
if live.workspace.places.get("frequencies") == ngram_counts.GRID:
    on_ngrams = (
        Acts.ANY_ORDER if live[choices.GRID] in ngram_counts.SMOOTHED else Acts.COUNTS | Acts.CUTOFF
    )
tabs.draw(
    live,
    "frequencies",
    [
        Tab("tokens", "Tokens", token_counts.tokens_tab, acts=on_tokens, also=token_counts.CHARTS),
        Tab(
            "n-grams",
            "N-grams",
            ngram_counts.list_or_grid,
            acts=on_ngrams,
            also=[ngram_counts.GRID],
        ),
        Tab(kwic.TAB, "Concordance", kwic.every_hit, acts=Acts.NOTHING),
        Tab("two-corpora", "Keywords", keywords.keywords, acts=Acts.TOKENS),
    ],
)
