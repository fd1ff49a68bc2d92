import streamlit as st

from pages.generate import orders, samples, steps
from pages.ui import frame, tabs
from pages.ui.sidebar import Acts
from pages.ui.tabs import Tab

live = frame.own_workspace()
st.title("Generate")
view = live.workspace.places.get("generate")
by_order = live.has_counts and view in ("orders-side-by-side", "copying")
samples.controls(live, whole_samples=view != "step-by-step", by_order=by_order)
acts = Acts.MODEL_IN_BRIEF
tabs.draw(
    live,
    "generate",
    [
        Tab("samples", "Samples", samples.samples, acts=acts),
        Tab("step-by-step", "Step by step", steps.step_by_step, acts=acts),
        Tab(
            "orders-side-by-side",
            "Side by side",
            orders.side_by_side,
            needs_counts=True,
            acts=acts,
            also=["copying"],
        ),
    ],
)
