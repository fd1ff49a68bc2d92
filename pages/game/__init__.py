"""Game is Shannon's guessing game, played against the model."""

from pages.workspace.page_list import Page

PAGE = Page("Game", "beat_the_model", position=11, section="More")
