import streamlit as st

from pages.ui import frame, tabs
from pages.ui.tabs import Tab
from pages.views import copying, samples, stepping

live = frame.own_workspace()
st.title("Generate")
samples.controls(live, whole_samples=live.workspace.places.get("generate") != "step-by-step")
tabs.draw(
    live,
    "generate",
    [
        Tab("samples", "Samples", samples.samples),
        Tab("step-by-step", "Step by step", stepping.step_by_step),
        Tab("orders-side-by-side", "Orders side by side", samples.by_order, needs_counts=True),
        Tab("copying", "Copying", copying.copying, needs_counts=True),
    ],
)
