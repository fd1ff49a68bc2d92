"""Tune shows how perplexity depends on the model's settings."""

from pages.workspace.page_list import Page

PAGE = Page("Tune", "tune", position=4)
