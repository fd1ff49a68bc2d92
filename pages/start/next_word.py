"""A visitor types a prompt, sees the words that can come next, and grows a text from them."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from lm_core.text import typed_texts
from lm_core.tokens import Characters, Subwords, Words, is_unspaced
from pages.generate import samples
from pages.server.cache import cached
from pages.start import choices
from pages.start.choices import MAX_CONTEXT, MAX_PROMPT
from pages.start.draft import Draft
from pages.start.draft_html import text_so_far
from pages.start.longest_match import LongestMatch
from pages.ui import bars, kind_controls
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import button, choice, control
from pages.workspace import kinds
from pages.workspace.edits import is_read_by_letter
from pages.workspace.examples import example_prompt
from pages.workspace.source import DEFAULT_ENTRY, Source, unsplit

SAMPLE_PROMPT = "Once upon a time there was"
MAX_WRITTEN, FULL = 400, "It has written all that fits. Press Clear to go on."
LONGEST_PLAY, SHORTEST_PLAY = 60, 8  # between them, it stops at the end of a sentence


def predictor_of(live: LiveWorkspace) -> LongestMatch:
    return _predictor(live.source, live[choices.TAUGHT]).with_context(live[choices.CONTEXT])


@cached
def _predictor(source: Source, taught: str) -> LongestMatch:
    corpus = unsplit(source)
    by_letter = is_read_by_letter(source) or is_unspaced(corpus)
    return LongestMatch.of(corpus, Characters() if by_letter else Words(), typed_texts(taught))


def _draft(live: LiveWorkspace) -> Draft:
    prompt = live[choices.PROMPT]
    if prompt is None:
        is_sample = live.source.main == DEFAULT_ENTRY or not live.workspace.recipe.learns
        prompt = SAMPLE_PROMPT if is_sample else example_prompt(unsplit(live.source))
    written = [int(number) for number in re.findall("[0-9]{1,10}", live[choices.WRITTEN])]
    model = predictor_of(live) if live.has_counts else live.model
    if isinstance(model.tokenizer, Subwords):
        prompt = prompt.rstrip()  # a subword holds the space before it, so a typed one misleads
    title, temperature = live.workspace.recipe.menu_title, live.sampling.temperature
    draft = Draft(model, title, prompt, written[:MAX_WRITTEN], temperature)
    return draft if all(map(draft.is_valid, written)) else replace(draft, written=[])


def _keep(live: LiveWorkspace, written: list[int]) -> None:
    live.choose(choices.WRITTEN, "-".join(map(str, written[:MAX_WRITTEN])))


def _type(live: LiveWorkspace, prompt: str) -> None:
    live.visit.to_play = 0
    live.choose(choices.PROMPT, prompt)


def _take(live: LiveWorkspace, word: int) -> None:
    draft = _draft(live)
    if (mark := draft.take(word)) is not None:
        _keep(live, [*draft.written, mark])


def _take_back(live: LiveWorkspace, kept: int) -> None:
    live.visit.to_play = 0
    _keep(live, _draft(live).written[:kept])


def _play_or_pause(live: LiveWorkspace) -> None:
    live.visit.to_play = 0 if live.visit.to_play else LONGEST_PLAY
    _write_on(live)


def _write_on(live: LiveWorkspace) -> None:
    if live.visit.to_play:
        draft = _draft(live)
        if (mark := draft.draw()) is not None:
            _keep(live, [*draft.written, mark])
        left = live.visit.to_play - 1
        has_ended = mark is None or (
            draft.ends_sentence(mark) and left <= LONGEST_PLAY - SHORTEST_PLAY
        )
        live.visit.to_play = 0 if has_ended or len(draft.written) + 1 >= MAX_WRITTEN else left


def controls(live: LiveWorkspace) -> None:
    with st.container(horizontal=True, key="start-sliders", gap="medium"):
        if live.has_counts:
            hint = (
                f"How many earlier {predictor_of(live).tokenizer.unit}s the model sees, "
                "punctuation included. A context of 2 is a trigram: n-gram order 3."
            )
            limits = {"min_value": 0, "max_value": MAX_CONTEXT}
            choice(live, st.slider, "Context length", choices.CONTEXT, help=hint, **limits)
        elif kinds.network_in_use(live.workspace):
            kind_controls.network_context(live)
        samples.temperature(live)


def _prompt_and_buttons(live: LiveWorkspace, draft: Draft, typed: str) -> None:
    box = {"max_chars": MAX_PROMPT, "placeholder": "Type a few words", "autocomplete": "off"}
    box |= {"live": "0ms", "label_visibility": "collapsed"}
    control(live, st.text_input, "Prompt", "opening", typed, partial(_type, live), **box)
    label, icon = ("Pause", "pause") if live.visit.to_play else ("Play", "play_arrow")
    look = {"type": "primary", "icon": f":material/{icon}:", "width": 100}
    button(live, label, "play", partial(_play_or_pause, live), **look)
    for label, name, kept in (("Undo", "repeatable-undo", -1), ("Clear", "clear", 0)):
        button(live, label, name, partial(_take_back, live, kept), disabled=not draft.written)


def next_word(live: LiveWorkspace) -> None:
    draft = _draft(live)
    typed = draft.prompt if live[choices.PROMPT] is None else live[choices.PROMPT]
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key="prompt"):
        _prompt_and_buttons(live, draft, typed)
    acts: dict[str, Callable[[int], object]] = {
        "take": partial(_take, live),
        "open": lambda word: live.choose(
            choices.LINES_OF, 0 if word == live[choices.LINES_OF] else word
        ),
        "beat": lambda _: _write_on(live),
    }
    why = FULL if len(draft.written) >= MAX_WRITTEN else draft.why()
    markup = f'{text_so_far(draft)}<p class="lm-why"><span>{why}</span></p>'
    if rows := draft.bars(live[choices.LINES_OF]):
        markup += bars.bars(rows, "temperature")
    bars.show(live, markup, acts, live.visit.to_play, typed)
