import streamlit as st

from pages.ui import frame, tabs
from pages.ui.tabs import Tab
from pages.views import ladder, models, pins

live = frame.own_workspace()
st.title("Compare models")
pins.pinning(live)
tabs.draw(
    live,
    "compare_models",
    [
        Tab(ladder.RANKING, "Ranking", models.ranking_tab, also=[ladder.VIEW]),
        Tab("which-model-wrote-this", "Classify", models.classify),
    ],
)
