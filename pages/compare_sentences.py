import streamlit as st

from pages.ui import state, widgets
from pages.views import arithmetic, sentences

live = state.live()
st.title("Compare sentences")
sentences.typing(live)
widgets.tabs(
    live,
    "compare_sentences",
    {
        "Ranking": sentences.ranked,
        "One token's arithmetic": arithmetic.one_token,
        "From probability to perplexity": arithmetic.to_perplexity,
        "Easiest and hardest": sentences.extremes,
    },
)
