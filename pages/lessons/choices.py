"""Lessons remembers the current step, the student's prediction, and what they typed."""

from pages.workspace.choices import MAX_ANSWER, MAX_CUT, one_of, switch, typed, whole

NO_SUCH_BOOK = "Who wrote the novel The Tin Orchard of Vellmoor?"

STEP = one_of("step", "predict", "try-it", "why")
PREDICTION = whole("prediction", 0, 0, 100)  # which of a lesson's answers, from 1
ON_SAMPLE = switch("on_sample")
LONG_CONTEXT = typed("long_context", MAX_CUT, "sentences", "The keys to the cabinet")
NEXT_WORDS = typed("rivals", MAX_ANSWER, "sentences", "are is")
QUESTION = typed("question", MAX_CUT, "the question", NO_SUCH_BOOK)
