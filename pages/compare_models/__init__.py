"""Compare models ranks pinned models, and classifies texts with them."""

from pages.workspace.page_list import Page

PAGE = Page("Compare models", "compare_models", position=9, section="More")
