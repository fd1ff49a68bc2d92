import streamlit as st

from pages.ui import state, widgets
from pages.ui.views import copying, samples, stepping

desk = state.desk()
st.title("Generate")
samples.controls(desk)
widgets.tabs(
    desk,
    "generate",
    {
        "Samples": samples.samples,
        "Step by step": stepping.step_by_step,
        "Orders side by side": samples.by_order,
        "Copying": copying.copying,
    },
)
