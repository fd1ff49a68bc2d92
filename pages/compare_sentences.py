import streamlit as st

from pages.ui import state, widgets
from pages.ui.views import arithmetic, sentences

desk = state.desk()
st.title("Compare sentences")
sentences.typing(desk)
widgets.tabs(
    desk,
    "compare_sentences",
    {
        "Ranking": sentences.ranked,
        "One token's arithmetic": arithmetic.one_token,
        "From probability to perplexity": arithmetic.to_perplexity,
        "Easiest and hardest": sentences.extremes,
    },
)
