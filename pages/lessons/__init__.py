"""Lessons shows this folder's Markdown files, with the other pages' views."""

from pages.workspace.page_list import Page

PAGE = Page("Lessons", "lessons", position=10, section="More", has_settings=False)
