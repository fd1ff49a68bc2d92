import streamlit as st

from pages.ui import frame, tabs
from pages.ui.tabs import Tab
from pages.views import measures, sweeps, tuning

live = frame.own_workspace()
st.title("Tune")
measures.headline(live)
tabs.draw(
    live,
    "tune",
    [
        Tab("curves", "Curves", tuning.curves, needs_counts=True),
        Tab("heat-map", "Heat map", tuning.heat_map, needs_counts=True),
        Tab("seen-and-unseen", "Seen and unseen", sweeps.unseen, needs_counts=True),
        Tab("order", "Order", sweeps.orders, needs_counts=True),
        Tab("more-text", "More text", sweeps.learning, needs_counts=True),
        Tab("methods", "Methods", sweeps.methods, needs_counts=True),
        Tab("all-measures", "All measures", measures.all_measures),
    ],
)
