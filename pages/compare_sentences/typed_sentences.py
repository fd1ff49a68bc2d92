"""A visitor types sentences in a box, one on each line, and can pick one to examine."""

import streamlit as st

from lm_core import CorpusError
from lm_core.text import without_markers
from pages.compare_sentences import choices
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import choice, control, named
from pages.workspace.choices import MAX_TYPED


def typing(live: LiveWorkspace) -> None:
    control(
        live,
        st.text_area,
        "Your sentences, one on each line",
        "sentences",
        live.workspace.shown_sentences(),
        lambda typed: live.change(sentences=typed),
        max_chars=MAX_TYPED,
        help="Click outside the box, or press Ctrl+Enter, to score them.",
    )


def typed_lines(live: LiveWorkspace) -> list[str]:
    lines = [line.strip() for line in live.workspace.shown_sentences().splitlines() if line.strip()]
    if not all(map(without_markers, lines)) and not live.model.trained_on_marker_spellings():
        lines = [line for line in lines if without_markers(line)]  # only markers: a blank line
    return lines


def typed(live: LiveWorkspace) -> list[str]:
    if lines := typed_lines(live):
        return lines
    raise CorpusError("There is no sentence yet. Type at least one.")


def chosen_sentence(live: LiveWorkspace) -> str:
    sentences = list(dict.fromkeys(typed(live)))
    if len(sentences) == 1:
        return sentences[0]
    numbered = {n: f"{n}. {sentence[:100]}" for n, sentence in enumerate(sentences, start=1)}
    chosen = min(live[choices.SENTENCE], len(sentences))
    options = {"value": chosen, "label_visibility": "collapsed", **named(numbered)}
    choice(live, st.selectbox, "Sentence", choices.SENTENCE, **options)
    return sentences[chosen - 1]
