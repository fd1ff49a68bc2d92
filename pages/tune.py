import streamlit as st

from pages.ui import frame, tabs
from pages.ui.tabs import Tab
from pages.views import measures, sweeps

live = frame.own_workspace()
st.title("Tune")
measures.headline(live)
curves = [*sweeps.VARIED, measures.ALL_MEASURES]
tabs.draw(
    live,
    "tune",
    [
        Tab("curves", "Curves", sweeps.curves, needs_counts=True, also=curves),
        Tab("methods", "Methods", sweeps.methods_tab, needs_counts=True, also=["seen-and-unseen"]),
    ],
)
