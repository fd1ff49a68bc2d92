import streamlit as st

from pages.report import sections
from pages.ui import frame
from pages.ui.widgets import page_link

live = frame.own_workspace()
with st.container(horizontal=True, vertical_alignment="center", key="report-actions"):
    printing = st.empty()
    page_link("tune", "Back to Tune", "arrow_back")
with st.container(key="report", gap="xsmall"):
    st.title("Language model report", anchor=False)
    sections.draw(live)
# It comes last, so that nobody prints half a report. The browser's script answers the click.
printing.button("Print, or save as PDF", "print-report", type="primary", icon=":material/print:")
