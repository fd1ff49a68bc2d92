import streamlit as st

from pages.ui import frame, tabs
from pages.ui.sidebar import Acts
from pages.ui.tabs import Tab
from pages.views import exercises

st.title("Worksheets")
tabs.draw(
    frame.own_workspace(),
    "worksheets",
    [
        Tab("make-a-worksheet", "Make a worksheet", exercises.worksheet, acts=Acts.NOTHING),
        Tab(
            "why-is-my-number-different",
            "Why is my number different?",
            exercises.diagnosis,
            acts=Acts.NGRAM,
        ),
    ],
)
