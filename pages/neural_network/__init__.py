"""Neural network trains the small network, and shows its embeddings."""

from pages.workspace.page_list import Page

PAGE = Page("Neural network", "neural_network", position=8, section="More")
