import streamlit as st

from pages.ui import state, widgets
from pages.views import measures, sweeps, tuning

live = state.live()
st.title("Tune")
measures.headline(live)
widgets.tabs(
    live,
    "tune",
    {
        "Curves": tuning.curves,
        "Heat map": tuning.heat_map,
        "Seen and unseen": sweeps.unseen,
        "Order": sweeps.orders,
        "More text": sweeps.learning,
        "Methods": sweeps.methods,
        "All measures": measures.all_measures,
    },
)
