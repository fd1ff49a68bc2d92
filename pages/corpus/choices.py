"""These are the choices within Corpus."""

from pages.workspace.choices import Reach, text

MAX_PASTED = 5_000_000

PASTED = text("pasted", MAX_PASTED, reach=Reach.SAVED)
