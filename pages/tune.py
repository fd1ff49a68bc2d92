import streamlit as st

from pages.ui import state, widgets
from pages.ui.views import measures, sweeps, tuning

desk = state.desk()
st.title("Tune")
measures.headline(desk)
widgets.tabs(
    desk,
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
