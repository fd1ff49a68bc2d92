import streamlit as st

from pages.ui import state, widgets
from pages.views import copying, samples, stepping

live = state.live()
st.title("Generate")
samples.controls(live)
widgets.tabs(
    live,
    "generate",
    {
        "Samples": samples.samples,
        "Step by step": stepping.step_by_step,
        "Orders side by side": samples.by_order,
        "Copying": copying.copying,
    },
)
