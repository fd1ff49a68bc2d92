import streamlit as st

from pages.ui import frame, sidebar, tabs
from pages.views import sentences, typed_sentences

live = frame.own_workspace()
st.title("Compare sentences")
view = tabs.place(live, sentences.PAGE, sentences.VIEWS)
if view != sentences.HELD_OUT:
    typed_sentences.typing(live)
sidebar.offer(live, sidebar.Acts.MODEL_IN_BRIEF)
if view == sentences.HELD_OUT:
    sentences.extremes(live)
else:
    sentences.ranked(live)
