import streamlit as st

from pages.ui import frame, tabs
from pages.ui.sidebar import Acts
from pages.ui.tabs import Tab
from pages.views import subwords

st.title("Tokens")
tabs.draw(
    frame.own_workspace(),
    "tokens",
    [
        Tab("side-by-side", "Side by side", subwords.side_by_side, acts=Acts.MERGES),
        Tab("merge-by-merge", "Merge by merge", subwords.merge_by_merge, acts=Acts.NOTHING),
        Tab(
            "how-many-merges",
            "How many merges?",
            subwords.curves_side_by_side,
            acts=Acts.MERGES | Acts.ORDER | Acts.SMOOTHING,
        ),
    ],
)
