"""Compare sentences ranks sentences, and explains each token's probability."""

from pages.workspace.page_list import Page

PAGE = Page("Compare sentences", "compare_sentences", position=6)
