import streamlit as st

from pages.tune import comparisons, measures
from pages.ui import frame, tabs
from pages.ui.tabs import Tab

live = frame.own_workspace()
st.title("Tune")
measures.headline(live)
curves = [*comparisons.VARIED, measures.ALL_MEASURES]
tabs.draw(
    live,
    "tune",
    [
        Tab("curves", "Curves", comparisons.curves_tab, needs_counts=True, also=curves),
        Tab(
            "methods",
            "Methods",
            comparisons.methods_tab,
            needs_counts=True,
            also=["seen-and-unseen"],
        ),
    ],
)
