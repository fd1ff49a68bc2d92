import streamlit as st

from pages.ui import frame, widgets
from pages.ui.widgets import Tab
from pages.views import exercises

st.title("Worksheets")
widgets.tabs(
    frame.own_workspace(),
    "worksheets",
    [
        Tab("make-a-worksheet", "Make a worksheet", exercises.worksheet),
        Tab(
            "why-is-my-number-different",
            "Why is my number different?",
            exercises.diagnosis,
            needs_counts=True,
        ),
    ],
)
