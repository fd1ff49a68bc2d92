import streamlit as st

from pages.ui import frame, sidebar
from pages.views import game, reading

live = frame.own_workspace()
st.title("Beat the model")
st.write(
    f"Guess the next {live.model.tokenizer.unit} of a {live.parts.train.unit} that the model has "
    "never seen. You both get three guesses: 3 points for the first, 2 for the second, 1 for the "
    "third. Punctuation is filled in for you."
)
sidebar.offer(live, sidebar.Acts.MODEL)
reading.held_out_typing(live, hidden=True)
if held_out := live.parts.held_out:
    game.play(live, held_out)
