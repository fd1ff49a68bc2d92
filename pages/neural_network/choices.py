"""Neural network remembers the word whose neighbours are shown, and a typed context."""

from pages.workspace.choices import MAX_ANSWER, MAX_CUT, typed

WORD = typed("word", MAX_ANSWER, "searches")
UNSEEN_CONTEXT = typed("unseen_context", MAX_CUT, "the prompt")
