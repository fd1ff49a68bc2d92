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
        Tab("similar-words", "Embeddings", vectors.embeddings, acts=Acts.NETWORK),
    ],
)
