"""Generate draws text from the model."""

from pages.workspace.page_list import Page

PAGE = Page("Generate", "generate", position=5)
