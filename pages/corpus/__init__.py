"""Corpus is where a text is chosen, read and split."""

from pages.workspace.page_list import Page

PAGE = Page("Corpus", "corpus", position=2)
