"""Worksheets to print: one, or a different one for each student."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from lm_core import SettingsError, teaching
from lm_core.base.formatting import order_name
from lm_core.teaching import SHEET_EXERCISES, SHEET_ORDERS, SHEET_SMOOTHINGS, USUAL_PLAN, SheetPlan
from pages.ui import teacher
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import choice, control, controls_for, named
from pages.workspace import links
from pages.workspace.choices import MAX_SEED
from pages.workspace.view_choices import MAX_STUDENTS, MAX_TYPED

SHEETS = {"questions": "Worksheet", "key": "Answer key"}
RENDERERS = {"questions": teaching.questions_html, "key": teaching.answers_html}


def worksheet(live: LiveWorkspace) -> None:
    plan, seed = _controls(live), live.sampling.seed
    sheet = teaching.make_worksheet(live.parts.train, seed, plan)
    kinds = list(SHEETS) if teacher.may_see_keys() else ["questions"]
    pages, shown = {kind: RENDERERS[kind](sheet) for kind in kinds}, "questions"
    with st.container(horizontal=True, vertical_alignment="center"):
        if "key" in kinds:
            options = {"required": True, "label_visibility": "collapsed", **named(SHEETS)}
            shown = choice(live, st.segmented_control, "Show", "sheet", **options)
        for kind, html in pages.items():
            file = f"{SHEETS[kind].lower().replace(' ', '-')}-{seed}.html"
            _download(f"{SHEETS[kind]} to print", kind, html, file, "text/html")
        if teacher.keeps_keys():
            whose = "you: students do not see them" if "key" in kinds else "the teacher"
            st.caption(f"Answer keys are kept for {whose}.")
    st.iframe(pages[shown], height="content", alt=f"{SHEETS[shown]} {seed}")


def class_set(live: LiveWorkspace) -> None:
    if not teacher.may_see_keys():
        st.info("A class set comes with its answer keys, so it is kept for the teacher.")
        return
    plan = _controls(live)
    left, right = st.columns(2, gap="medium")
    with left:
        label = "Names, one on each line (optional)"
        hint = "Each is printed on its sheet. Names are in saved work, but never in a link."
        box = {"max_chars": MAX_TYPED, "height": 150, "help": hint}
        typed = choice(live, st.text_area, label, "student_names", **box)
    with right:
        names = teaching.class_list(typed, MAX_STUDENTS)
        limits = {"min_value": 1, "max_value": MAX_STUDENTS, "width": 130}
        # The download keeps its place and label, so that a click straight after typing finds it.
        shown = {"value": len(names) or live.views.students, "disabled": bool(names)}
        students = choice(live, st.number_input, "Students", "students", **limits, **shown)
        sheets = teaching.class_set(live.parts.train, live.sampling.seed, plan, students)
        first, make = sheets[0].sheet.seed, partial(teaching.class_zip, sheets, names)
        file = f"worksheets-from-{first}.zip"
        _download("Download the class set", "class", make, file, "application/zip")
        st.caption(
            "A zip file of sheets that all differ, their keys, and a table to mark from. To see "
            f"one sheet or key again, give its number, such as {first}, as the seed under “Make "
            "a worksheet”, with the same corpus and choices."
        )


def _controls(live: LiveWorkspace) -> SheetPlan:
    plan = _plan(live)

    def choose(exercises: list[str]) -> None:
        chosen = SheetPlan(exercises=tuple(each for each in SHEET_EXERCISES if each in exercises))
        live.change_views(
            sheet_exercises=None if chosen == USUAL_PLAN else "-".join(chosen.exercises)
        )

    options = {"selection_mode": "multi", **named(SHEET_EXERCISES)}
    control(live, st.pills, "Exercises", "sheet_exercises", list(plan.exercises), choose, **options)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if plan.has_ngrams:
            orders = named({order: order_name(order).title() for order in SHEET_ORDERS})
            choice(live, st.selectbox, "Order", "sheet_order", width=130, **orders)
        if plan.has_smoothing:
            control(
                live,
                st.selectbox,
                "Smoothing",
                "sheet_smoothing",
                plan.smoothing,
                lambda new: live.change_views(
                    sheet_smoothing="" if new == USUAL_PLAN.smoothing else new
                ),
                **named({id_: offer.label for id_, offer in SHEET_SMOOTHINGS.items()}),
                help="Where there are two methods, the cut-off and the perplexity use the first.",
                width=250,
            )
        hint = "Each seed gives other work, from a few short phrases of the current corpus."
        limits = {"min_value": 0, "max_value": MAX_SEED}
        controls_for(live, "sampling")(
            st.number_input, "Seed", "seed", help=hint, width=150, **limits
        )
    return plan


def _plan(live: LiveWorkspace) -> SheetPlan:
    """A link or a saved file may have named a method or an exercise that does not exist."""
    views = live.views
    plan = SheetPlan(views.sheet_order)
    for field, read in (
        ("sheet_smoothing", lambda text: {"smoothing": text}),
        ("sheet_exercises", lambda text: {"exercises": tuple(dict.fromkeys(text.split("-")))}),
    ):
        if views.are_defaults(field):
            continue
        try:
            plan = replace(plan, **read(getattr(views, field)))
        except SettingsError as error:
            name = field.replace("_", "-")
            live.visit.problems.append(links.bad_value(name, getattr(views, field), error))
            live.change(views=live.views.without(field))
    return plan


def _download(label: str, name: str, data: str | Callable[[], bytes], file: str, mime: str) -> None:
    icon = ":material/download:"
    st.download_button(label, data, file, mime, f"print-{name}", on_click="ignore", icon=icon)
