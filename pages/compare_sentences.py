import streamlit as st

from pages.ui import frame, tabs
from pages.ui.sidebar import Acts
from pages.ui.tabs import Tab
from pages.views import arithmetic, sentences, transformers

live = frame.own_workspace()
st.title("Compare sentences")
if live.workspace.places.get("compare_sentences") != "easiest-and-hardest":
    sentences.typing(live)
tabs.draw(
    live,
    "compare_sentences",
    [
        Tab("ranking", "Ranking", sentences.ranked),
        Tab(
            "one-token-s-arithmetic",
            "One token's arithmetic",
            arithmetic.one_token,
            needs_counts=True,
        ),
        Tab(
            "from-probability-to-perplexity",
            "From probability to perplexity",
            arithmetic.to_perplexity,
        ),
        Tab("easiest-and-hardest", "Easiest and hardest", sentences.extremes),
        Tab(
            "where-it-looks",
            "Where it looks",
            transformers.where_it_looks,
            acts=Acts.KIND | Acts.ORDER,
        ),
    ],
)
