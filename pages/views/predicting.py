"""Start: a prompt, the words that can come next, and the text that grows from them."""

import re
from collections.abc import Callable
from functools import partial

import numpy as np
import streamlit as st

from lm_core import analysis
from lm_core.analysis import Predictor
from lm_core.base.cache import cached
from lm_core.base.formatting import counted
from lm_core.text import typed_texts
from lm_core.tokens import END, START, Characters, Words
from pages.ui import bars
from pages.ui.bars import Bar
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import button, choice, control
from pages.views import drafts, samples
from pages.views.drafts import Draft
from pages.workspace.edits import is_read_by_letter
from pages.workspace.source import DEFAULT_ENTRY, Source, unsplit
from pages.workspace.view_choices import MAX_CONTEXT, MAX_OPENING

BARS = 6
SAMPLE_OPENING = "Once upon a time there was"
MAX_WRITTEN, FULL = 400, "It has written all that fits. Press Clear to go on."
LONGEST_PLAY, SHORTEST_PLAY = 60, 8  # between them, it stops at the end of a sentence


def predictor_of(live: LiveWorkspace) -> Predictor:
    return _predictor(live.source, live.views.taught)


@cached
def _predictor(source: Source, taught: str) -> Predictor:
    corpus = unsplit(source)
    by_letter = is_read_by_letter(source) or analysis.is_unspaced(corpus)
    return analysis.predictor(corpus, Characters() if by_letter else Words(), typed_texts(taught))


def _draft(live: LiveWorkspace) -> Draft:
    predictor, prompt = predictor_of(live), live.views.opening
    if prompt is None:
        is_sample = live.source.main == DEFAULT_ENTRY
        prompt = SAMPLE_OPENING if is_sample else analysis.example_prompt(unsplit(live.source))
    written = [int(number) for number in re.findall("[0-9]{1,10}", live.views.written)]
    # A link may name places that this corpus lacks.
    if not all(each < len(predictor.words) and predictor.words[each] != START for each in written):
        written = []
    history = predictor.history(prompt, written := written[:MAX_WRITTEN])
    return Draft(predictor, prompt, written, predictor.predict(history, live.views.context))


def _keep(live: LiveWorkspace, written: list[int]) -> None:
    live.change_views(written="-".join(map(str, written[:MAX_WRITTEN])))


def _type(live: LiveWorkspace, prompt: str) -> None:
    live.visit.to_play = 0
    live.change_views(opening=prompt)


def _take(live: LiveWorkspace, word: int) -> None:
    draft = _draft(live)
    if word in draft.prediction.words:  # otherwise the click was on bars that have since gone
        positions = draft.predictor.positions(draft.prediction, word)
        _keep(live, [*draft.written, int(np.random.default_rng().choice(positions))])


def _take_back(live: LiveWorkspace, kept: int) -> None:
    live.visit.to_play = 0
    _keep(live, _draft(live).written[:kept])


def _play_or_pause(live: LiveWorkspace) -> None:
    live.visit.to_play = 0 if live.visit.to_play else LONGEST_PLAY
    _write_on(live)


def _write_on(live: LiveWorkspace) -> None:
    if live.visit.to_play:
        draft = _draft(live)
        predictor, written = draft.predictor, draft.written
        position = predictor.draw(
            draft.prediction, live.sampling.temperature, np.random.default_rng()
        )
        _keep(live, [*written, position])
        left = live.visit.to_play - 1
        has_ended = predictor.words[position] == END and left <= LONGEST_PLAY - SHORTEST_PLAY
        live.visit.to_play = 0 if has_ended or len(written) + 1 >= MAX_WRITTEN else left


def controls(live: LiveWorkspace) -> None:
    unit = predictor_of(live).stream.tokenizer.unit
    with st.container(horizontal=True, key="start-sliders", gap="medium"):
        choice(
            live,
            st.slider,
            f"{unit.title()}s it can see",
            "context",
            min_value=0,
            max_value=MAX_CONTEXT,
            help="The highlighted ones. It has forgotten all that came before them.",
        )
        samples.temperature(live)


def _prompt_and_buttons(live: LiveWorkspace, draft: Draft) -> None:
    box = {"max_chars": MAX_OPENING, "placeholder": "Type a few words", "autocomplete": "off"}
    box |= {"live": "0ms", "label_visibility": "collapsed"}
    control(live, st.text_input, "Prompt", "opening", draft.prompt, partial(_type, live), **box)
    label, icon = ("Pause", "pause") if live.visit.to_play else ("Play", "play_arrow")
    look = {"type": "primary", "icon": f":material/{icon}:", "width": 100}
    button(live, label, "play", partial(_play_or_pause, live), **look)
    for label, name, kept in (("Undo", "repeatable-undo", -1), ("Clear", "clear", 0)):
        button(live, label, name, partial(_take_back, live, kept), disabled=not draft.written)


def next_word(live: LiveWorkspace) -> None:
    draft = _draft(live)
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key="prompt"):
        _prompt_and_buttons(live, draft)
    acts: dict[str, Callable[[int], object]] = {
        "take": partial(_take, live),
        "open": lambda word: live.change_views(lines_of=0 if word == live.views.lines_of else word),
        "beat": lambda _: _write_on(live),
    }
    why = FULL if len(draft.written) >= MAX_WRITTEN else drafts.why(draft, BARS)
    markup = f'{drafts.text_so_far(draft)}<p class="lm-why"><span>{why}</span></p>'
    bars.show(live, markup + _bars(live, draft), acts, live.visit.to_play)


def _bars(live: LiveWorkspace, draft: Draft) -> str:
    predictor, prediction = draft.predictor, draft.prediction
    counts, total = prediction.times[:BARS].tolist(), int(prediction.times.sum())
    temperature = live.sampling.temperature
    is_reshaped = temperature != 1 and counts[0] > prediction.times[-1]
    chances = prediction.chances(temperature) if is_reshaped else None
    taught = predictor.taught_words(prediction)
    rows = [
        Bar(
            word,
            f"end of {predictor.corpus.unit} ¶"
            if word == END
            else predictor.label(prediction, word),
            counts[place] / total,
            f"{counts[place]:,} of {counted(total, 'time')}",
            None if chances is None else chances[place],
            "yours" if word in taught else "",
            drafts.lines_behind(draft, word) if word == live.views.lines_of else "",
        )
        for place, word in enumerate(prediction.words[:BARS].tolist())
    ]
    return bars.bars(rows, "temperature")
