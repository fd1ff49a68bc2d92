"""Generate remembers the tokens sampled step by step, and the shortest run that is a copy."""

from pages.workspace.choices import MAX_TYPED, text, whole
from pages.workspace.state import Workspace

LONGEST_RUN = 40

# The ids drawn so far, each followed by a dash.
STEPS = text(
    "steps",
    MAX_TYPED,
    resets_with=lambda work: (work.tokens_key(), work.settings.counting, work.sampling.prompt),
)
DRAWS = whole("draws", 0, 0, 2**32 - 1)
SHORTEST_RUN = whole("shortest_run", 0, 0, LONGEST_RUN, resets_with=Workspace.tokens_key)
