"""Three ids are markers and not text. They are told from text by id, never by spelling."""

START, UNKNOWN, END = range(3)
MARKER_SPELLINGS = ("<s>", "<unk>", "</s>")
MARKER_LABELS = ("⟨s⟩", "⟨unk⟩", "⟨/s⟩")
FIRST_TOKEN = len(MARKER_SPELLINGS)

# Each convention, and the markers that it counts and scores.
MARKERS = {"end": (END,), "both": (START, END), "none": ()}
