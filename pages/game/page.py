import streamlit as st

from pages.corpus import summary
from pages.game import play
from pages.tune.measures import MAY_HAVE_READ
from pages.ui import frame, sidebar

live = frame.own_workspace()
st.title("Beat the model")
is_new = "the model has never seen" if live.workspace.recipe.learns else "was held out"
st.write(
    f"Guess the next {live.model.tokenizer.unit} of a {live.parts.train.unit} that {is_new}. "
    "You both get three guesses, worth 3, 2 and 1 points. Punctuation is given."
)
if not live.workspace.recipe.learns:
    st.caption(MAY_HAVE_READ)
sidebar.offer(live, sidebar.Acts.MODEL_IN_BRIEF)
summary.held_out_typing(live, hidden=True)
if held_out := live.parts.held_out:
    play.play(live, held_out)
