"""Frequencies counts tokens and n-grams, and finds them in the text."""

from pages.workspace.page_list import Page

PAGE = Page("Frequencies", "frequencies", position=3)
