"""Report puts the other pages' views on one page to print."""

from pages.workspace.page_list import Page

PAGE = Page("Report", "report", position=14, section="More", is_listed=False, has_sidebar=False)
