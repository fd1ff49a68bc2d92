"""Compare models remembers what to score and classify, and how to compare the models."""

from pages.workspace.choices import MAX_SEARCH, MAX_TYPED, Reach, switch, text, typed
from pages.workspace.state import Workspace

SCORED_ON = text("scored_on", MAX_SEARCH, resets_with=Workspace.corpora_key)
COMMON_SIZE = switch("common_size")
SEEN_TEXTS = switch("seen_texts")
PIN_COLUMN = text(
    "pin_column",
    MAX_TYPED,
    reach=Reach.QUOTES_CORPUS,
    what="columns and labels",
    resets_with=lambda work: work.source.cache_key,
)
IDENTIFIED = text("identified", MAX_SEARCH, resets_with=Workspace.corpora_key)  # what is classified
AUTHORED = typed("authored", MAX_TYPED, "sentences", "It was a long and dull evening.")
