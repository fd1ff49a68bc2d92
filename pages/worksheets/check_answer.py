"""This check looks for the convention that makes a hand-worked answer differ from ours."""

import streamlit as st

from lm_core import Corpus, teaching
from lm_core.base import formatting
from lm_core.text import typed_texts
from pages.server import teacher
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import choice
from pages.worksheets import choices
from pages.workspace.choices import MAX_ANSWER


def diagnosis(live: LiveWorkspace) -> None:
    # One changed word disguises a sheet's exercise, so no exercise is safe to answer.
    if not teacher.may_see_keys():
        st.info("This check would solve a worksheet's exercises, so it is kept for the teacher.")
        return
    st.write(
        "Books and tools differ in small conventions. Give your exercise and your answer, "
        "and choose its order and smoothing."
    )
    left, right = st.columns(2, gap="medium")
    with left:
        label, most = "The exercise's corpus, one text on each line", teaching.MAX_CORPUS_CHARACTERS
        corpus = choice(live, st.text_area, label, choices.EXERCISE, max_chars=most)
        measure = choice(
            live, st.selectbox, "What you worked out", choices.MEASURE, options=teaching.MEASURES
        )
    with right:
        label, most = "The sentence or sentences that you scored", teaching.MAX_SENTENCE_CHARACTERS
        sentences = choice(live, st.text_area, label, choices.EXERCISE_SENTENCES, max_chars=most)
        box = {"max_chars": MAX_ANSWER, "placeholder": "such as 3.46 or 1/27"}
        answer = choice(live, st.text_input, "Your answer", choices.ANSWER, **box)
    if not answer.strip():
        return
    settings = live.settings
    texts = Corpus.from_texts(typed_texts(corpus))
    found = teaching.diagnose(texts, typed_texts(sentences), settings, answer, measure)
    ours = f"{settings.describe()}, with V = {found.vocab_size:,}, gives {_spelt(found.value)}."
    if found.agrees:
        st.success(f"Your answer agrees with ours. {ours}")
    elif not found.explanations:
        st.warning(f"{ours} None of the usual conventions gives your number; check the arithmetic.")
    else:
        st.info(f"{ours} Any of these would give your number. More digits rule out coincidences.")
    for explanation in found.explanations:
        reasons = "".join(f"\n- {difference}" for difference in explanation.differences)
        st.container(border=True).markdown(f"**{_spelt(explanation.value)}**, if:{reasons}")


def _spelt(value: float) -> str:
    return formatting.number(value, 4) if abs(value) >= 1 else f"{value:.5g}"
