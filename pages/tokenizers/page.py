import streamlit as st

from pages.tokenizers import subwords
from pages.ui import frame, tabs
from pages.ui.sidebar import Acts
from pages.ui.tabs import Tab

st.title("Tokenizers")
tabs.draw(
    frame.own_workspace(),
    "tokens",
    [
        Tab("side-by-side", "Side by side", subwords.side_by_side, acts=Acts.MERGES),
        Tab(
            "merge-by-merge", "Merges", subwords.merges, acts=Acts.NOTHING, also=["how-many-merges"]
        ),
    ],
)
