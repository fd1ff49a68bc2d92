"""Start shows the next word after a prompt."""

from pages.workspace.page_list import Page

PAGE = Page("Start", "start", position=1, has_sidebar=False)
