"""The game remembers which text is in play, and the guesses so far."""

from pages.workspace.choices import MAX_TYPED, typed, whole
from pages.workspace.state import Workspace


def _deal(work: Workspace) -> object:
    return work.tokens_key(), work.sampling.seed


GAME_TEXT = whole("game_text", 1, 1, resets_with=_deal)
# Each guess is a line, which is empty for giving up.
GUESSES = typed(
    "guesses", MAX_TYPED, "your guesses", resets_with=lambda work: (_deal(work), work[GAME_TEXT])
)
