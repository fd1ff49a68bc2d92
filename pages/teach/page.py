import streamlit as st

from pages.teach import plans
from pages.ui import frame, sidebar
from pages.ui.widgets import page_link

live = frame.own_workspace()
st.title("Teach a class")
sidebar.offer(live, sidebar.Acts.NOTHING)
plans.invite()
st.subheader("Follow a plan", anchor=False)
plans.plan(live)
page_link("worksheets", "Make worksheets", "assignment")
