"""Compare sentences remembers the open sentence and token, and the attention layer and head."""

from pages.workspace.choices import whole
from pages.workspace.state import Workspace


def _tokens_shown(work: Workspace) -> object:
    return work.sentences, work[SENTENCE], work.tokens_key(), work.settings.counting.tokenizing


SENTENCE = whole("sentence", 1, 1)
TOKEN = whole("token", 0, 0, resets_with=_tokens_shown)  # the open token, counted from 1
LAYER = whole("layer", 0, 0, 1000)  # of a transformer, from 1; 0 is the mean of all
HEAD = whole("head", 0, 0, 1000)
