import streamlit as st

from pages.compare_sentences import cards, typed_sentences
from pages.ui import frame, sidebar, tabs

live = frame.own_workspace()
st.title("Compare sentences")
view = tabs.place(live, cards.PAGE, cards.VIEWS)
if view != cards.HELD_OUT:
    typed_sentences.typing(live)
sidebar.offer(live, sidebar.Acts.MODEL_IN_BRIEF)
if view == cards.HELD_OUT:
    cards.easiest_and_hardest(live)
else:
    cards.ranked(live)
