import streamlit as st

from pages.ui import frame, tabs
from pages.ui.sidebar import Acts
from pages.ui.tabs import Tab
from pages.views import ladder, models, pins

live = frame.own_workspace()
st.title("Compare models")
if live.workspace.places.get("compare_models") != "the-ladder":
    pins.pinning(live)
tabs.draw(
    live,
    "compare_models",
    [
        Tab("on-one-text", "On one text", models.on_one_text),
        Tab("which-model-wrote-this", "Which model wrote this?", models.authorship),
        Tab("the-ladder", "The ladder", ladder.ladder, acts=Acts.MERGES),
    ],
)
