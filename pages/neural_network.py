import streamlit as st

from pages.ui import frame, tabs
from pages.ui.sidebar import Acts
from pages.ui.tabs import Tab
from pages.views import network_training, vectors

st.title("Neural network")
tabs.draw(
    frame.own_workspace(),
    "neural_network",
    [
        Tab("training", "Training", network_training.training, acts=Acts.NETWORK),
        Tab("similar-words", "Similar words", vectors.similar_words, acts=Acts.NETWORK),
        Tab("a-new-context", "A new context", vectors.new_context, acts=Acts.NETWORK),
    ],
)
