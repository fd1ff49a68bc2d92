import streamlit as st

from pages.compare_models import classification, ladder, pins, ranking
from pages.ui import frame, tabs
from pages.ui.tabs import Tab

live = frame.own_workspace()
st.title("Compare models")
pins.pinning(live)
tabs.draw(
    live,
    "compare_models",
    [
        Tab(ladder.RANKING, "Ranking", ranking.ranking_tab, also=[ladder.VIEW]),
        Tab("which-model-wrote-this", "Classify", classification.classify),
    ],
)
