"""A lesson runs the pages' views on its own workspace, so the visitor's stays as it is."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

import streamlit as st

from lm_core.base import check_choice
from pages.compare_sentences import arithmetic, cards, typed_sentences
from pages.frequencies import token_counts
from pages.generate import orders, samples, steps
from pages.lessons import choices, lesson_files, transformer_views
from pages.lessons.findings import FINDINGS
from pages.lessons.lesson_files import Lesson
from pages.neural_network import embeddings
from pages.tokenizers import subwords
from pages.tune import comparisons, curves, measures
from pages.ui import settings_controls as controls
from pages.ui import sidebar
from pages.ui.live import LessonWorkspace, LiveWorkspace
from pages.ui.tabs import go_to, place
from pages.ui.widgets import View, button, choice, control, named
from pages.workspace.links import LESSONS
from pages.workspace.source import Source
from pages.workspace.state import Workspace

VIEWS: dict[str, View] = {
    "tokens": token_counts.tokens,
    "laws": token_counts.laws,
    "samples": samples.samples,
    "greedy sample": samples.greedy_sample,
    "step by step": steps.step_by_step,
    "copying": orders.side_by_side,
    "typing": typed_sentences.typing,
    "ranking": cards.ranked,
    "working": arithmetic.to_perplexity,
    "figures": measures.trial_headline,
    "unknown tokens": comparisons.unknown_tokens,
    "parameter curve": curves.parameter_curve,
    "cut-off curves": curves.cutoff_curves,
    "orders": comparisons.orders,
    "methods": comparisons.methods,
    "kinds of token": subwords.side_by_side,
    "similar words": embeddings.embeddings,
    "unseen context": embeddings.new_context,
    "long context": transformer_views.long_context,
    "chat": transformer_views.chat,
}
WITHOUT_COUNTS = {"kinds of token", "similar words", "unseen context", "chat"}
CONTROLS: dict[str, View] = {
    "tokenizer": controls.tokenizer,
    "order": controls.order,
    "smoothing": controls.method,
    "parameters": controls.parameters,
    "cut-off": controls.cutoff,
    "merges": controls.merges,
    "N": controls.vocabulary_size,
    "draw again": samples.generate,
    "greedy": samples.greedy,
    "no smoothing": samples.no_smoothing,
}


def _named[Named](kind: str, name: str, known: Mapping[str, Named]) -> Named:
    check_choice(f"A lesson's {kind}", name, known)
    return known[name]


def _id_of(path: Path) -> str:
    return "-".join(re.findall("[a-z0-9]+", path.stem.lower()))


def choose(own: LiveWorkspace) -> tuple[Lesson, LiveWorkspace]:
    """Draw the list of lessons, and return the chosen one with its workspace."""
    lessons = {_id_of(path): lesson_files.read(path) for path in lesson_files.files()}
    name = place(own, LESSONS, list(lessons))
    lesson, numbers = lessons[name], {each: n for n, each in enumerate(lessons, start=1)}
    titles = {each: f"{numbers[each]}. {lessons[each].title}" for each in lessons}
    control(own, st.selectbox, "Lesson", "lesson", name, partial(_open, own), **named(titles))
    on_sample = replace(own.source, typed_held_out="") != Source() and choice(
        own,
        st.toggle,
        "Use the sample stories",
        choices.ON_SAMPLE,
        help="Your own corpus stays as it is.",
    )
    live = LessonWorkspace(
        own.visit, name, lesson.work(Workspace() if on_sample else own.workspace)
    )
    return lesson, live


def _open(own: LiveWorkspace, lesson_id: str) -> None:
    go_to(own, LESSONS, lesson_id)
    own.choose(choices.STEP, choices.STEP.default)


def next_lesson(own: LiveWorkspace) -> None:
    ids = list(map(_id_of, lesson_files.files()))
    following = ids[(ids.index(place(own, LESSONS, ids)) + 1) % len(ids)]
    onward = partial(_open, own, following)
    button(own, "Next lesson", "next-lesson", onward, icon=":material/arrow_forward:")


def _controls(lesson: Lesson, live: LiveWorkspace) -> None:
    with st.container() if live.visit.is_narrow else st.sidebar:
        sidebar.name_the_work(live, with_model=not WITHOUT_COUNTS.issuperset(lesson.views))
        with st.container(horizontal=live.visit.is_narrow, key="sliders"):
            for widget in lesson.controls:
                _named("control", widget, CONTROLS)(live)
        if lesson.controls:
            st.caption("These settings belong to the lesson. Yours stay as they are.")


def predict(lesson: Lesson, live: LiveWorkspace) -> None:
    with st.sidebar:
        sidebar.name_the_work(live, with_model=False)
    st.container(key="question").markdown(lesson.question)
    answers, chosen = dict(enumerate(lesson.answers, start=1)), live[choices.PREDICTION]
    with st.container(horizontal=True, key="answers"):
        for number, answer in answers.items():
            look = {"type": "primary", "icon": ":material/check:"} if number == chosen else {}
            button(
                live,
                answer,
                f"answer-{number}",
                partial(live.choose, choices.PREDICTION, number),
                **look,
            )
    if chosen in answers or not answers:
        onward = partial(LiveWorkspace(live.visit).choose, choices.STEP, "try-it")
        button(live, "Now try it", "to-try-it", onward, icon=":material/arrow_forward:")


def try_it(lesson: Lesson, live: LiveWorkspace) -> None:
    st.info(lesson.task, icon=":material/touch_app:")
    _controls(lesson, live)
    for view in lesson.views:
        _named("view", view, VIEWS)(live)


def explain(lesson: Lesson, live: LiveWorkspace) -> None:
    """Show the explanation, which quotes the results of the views, redrawn in an expander."""
    explanation, figures = st.container(key="explanation"), {}
    _controls(lesson, live)
    if lesson.findings:
        finding = _named("findings", lesson.findings, FINDINGS)
        folded = st.empty()
        with (
            folded.container(),
            st.spinner("Working out the figures…"),
            st.expander("The figures that this quotes"),
        ):
            results = [VIEWS[view](live) for view in finding.views]
        if any(result is None for result in results):
            folded.empty()
            explanation.info("There is nothing to explain yet. See “Try it” for what it needs.")
            return
        figures = finding.figures(*results)
    explanation.markdown(lesson.explained(figures, live[choices.PREDICTION]))
