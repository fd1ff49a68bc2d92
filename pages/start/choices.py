"""Start remembers the prompt, the context length, and what was taught and generated."""

from pages.workspace.choices import MAX_TYPED, Reach, typed, whole
from pages.workspace.state import Workspace

MAX_PROMPT, MAX_TAUGHT, MAX_CONTEXT = 300, 3000, 4


def _text_so_far(work: Workspace) -> object:
    return work.source.cache_key, work[PROMPT], work[TAUGHT], work.other_model


PROMPT = typed("opening", MAX_PROMPT, "the text on Start", None)
TAUGHT = typed("taught", MAX_TAUGHT, "what you taught it")
CONTEXT = whole("context", 2, 0, MAX_CONTEXT)
WRITTEN = typed("written", MAX_TYPED, "the text on Start", resets_with=_text_so_far)
# The word whose lines are open.
LINES_OF = whole(
    "lines_of",
    0,
    0,
    reach=Reach.SAVED,
    resets_with=lambda work: (_text_so_far(work), work[WRITTEN], work[CONTEXT]),
)
