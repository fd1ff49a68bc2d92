import streamlit as st

from pages.neural_network import embeddings, training
from pages.ui import frame, tabs
from pages.ui.sidebar import Acts
from pages.ui.tabs import Tab

st.title("Neural network")
tabs.draw(
    frame.own_workspace(),
    "neural_network",
    [
        Tab("training", "Training", training.training, acts=Acts.NETWORK),
        Tab("similar-words", "Embeddings", embeddings.embeddings, acts=Acts.NETWORK),
    ],
)
