import streamlit as st

from pages.server import teacher
from pages.ui import frame, tabs
from pages.ui.sidebar import Acts
from pages.ui.tabs import Tab
from pages.worksheets import check_answer, sheets

st.title("Worksheets")
tabs.draw(
    frame.own_workspace(),
    "worksheets",
    [
        Tab(sheets.ONE_SHEET, "Make", sheets.make, acts=Acts.NOTHING, also=[sheets.CLASS_SET]),
        Tab(
            "why-is-my-number-different",
            "Check an answer",
            check_answer.diagnosis,
            acts=Acts.NGRAM if teacher.may_see_keys() else Acts.NOTHING,
        ),
    ],
)
