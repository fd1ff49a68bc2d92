"""Worksheets makes exercises to print, and checks an answer."""

from pages.workspace.page_list import Page

PAGE = Page("Worksheets", "worksheets", position=12, section="More")
