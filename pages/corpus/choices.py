"""The Corpus page keeps pasted text in saved work, but never in a link."""

from pages.workspace.choices import Reach, text

MAX_PASTED = 5_000_000

PASTED = text("pasted", MAX_PASTED, reach=Reach.SAVED)
