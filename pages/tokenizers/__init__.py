"""Tokenizers cuts a text in several ways, and shows how BPE learns."""

from pages.workspace.page_list import Page

PAGE = Page("Tokenizers", "tokens", position=7, section="More")
