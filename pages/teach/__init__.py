"""Teach a class has the plans, and the address for students."""

from pages.workspace.page_list import Page

PAGE = Page("Teach a class", "teach", position=13, section="More")
