"""Frequencies counts the whole corpus or the training text, and can hide stop words."""

from functools import partial
from typing import NamedTuple

import streamlit as st

from lm_core import Corpus, Model
from lm_core.analysis import counts
from lm_core.analysis.matching import FUNCTION_WORDS, Stopwords
from lm_core.base.formatting import counted, listed
from pages.frequencies import choices
from pages.frequencies.choices import MAX_HIDDEN, MAX_STOP_LIST
from pages.server import ngrams
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import button, choice, named
from pages.workspace.source import Source, load, unsplit
from pages.workspace.state import Workspace

TEXTS = {"whole": "Whole corpus", "training": "Training text"}


class CountedText(NamedTuple):
    corpus: Corpus
    name: str  # what to call it in a sentence
    is_training: bool


def _is_split(source: Source) -> bool:
    return len(unsplit(source)) > len(load(source).train)


def text_of(work: Workspace, source: Source | None = None) -> CountedText:
    """Return the text to count from `source`, or else the workspace's, without held-out files."""
    source = source or work.source
    if work[choices.COUNTED_IN] == "whole" and _is_split(source):
        return CountedText(unsplit(source), "whole corpus", False)
    return CountedText(load(source).train, "training text", True)


def plain_counts(work: Workspace, order: int = 1) -> Model:
    return ngrams.model(text_of(work).corpus, counts.uncut_settings(work.settings, order))


def stopwords_of(work: Workspace) -> Stopwords:
    return Stopwords(
        work[choices.HIDE_PUNCTUATION], work[choices.HIDE_COMMONEST], work[choices.HIDE_TYPED]
    )


def which_text(live: LiveWorkspace, always: bool = False) -> None:
    if always or _is_split(live.source):
        options = {"required": True, "label_visibility": "collapsed", **named(TEXTS)}
        choice(live, st.segmented_control, "Count the", choices.COUNTED_IN, **options)


def hide(live: LiveWorkspace, with_punctuation: bool = True, among: str = "") -> None:
    stopwords = stopwords_of(live.workspace)
    hidden = [
        "punctuation" if stopwords.punctuation and with_punctuation else "",
        f"the commonest {counted(stopwords.commonest, 'word')}{among}"
        if stopwords.commonest
        else "",
        "your list" if stopwords.typed.strip() else "",
    ]
    with st.popover("Hide words", icon=":material/filter_list:", key="stopwords"):
        if with_punctuation:
            choice(live, st.toggle, "Punctuation, symbols and markers", choices.HIDE_PUNCTUATION)
        limits = {"min_value": 0, "max_value": MAX_HIDDEN, "step": 10}
        choice(
            live,
            st.number_input,
            "This many of the commonest words",
            choices.HIDE_COMMONEST,
            **limits,
        )
        box = {"max_chars": MAX_STOP_LIST, "placeholder": "said, Mr, Mrs", "height": 68}
        choice(live, st.text_area, "These words, in any letter case", choices.HIDE_TYPED, **box)
        button(live, "Add English function words", "function-words", partial(_add_words, live))
        st.caption("For display only: no count, rank or model changes.")
    if any(hidden):
        st.caption(f"Hidden: {listed([each for each in hidden if each])}.")


def _add_words(live: LiveWorkspace) -> None:
    if FUNCTION_WORDS not in (typed := live[choices.HIDE_TYPED]):
        live.choose(choices.HIDE_TYPED, f"{typed}\n{FUNCTION_WORDS}".strip())
