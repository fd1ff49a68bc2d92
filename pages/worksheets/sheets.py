"""The Make tab gives one worksheet to print, or a different one for each student."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from lm_core import SettingsError, teaching
from lm_core.base.formatting import order_name
from lm_core.teaching import SHEET_EXERCISES, SHEET_ORDERS, SHEET_SMOOTHINGS, USUAL_PLAN, SheetPlan
from pages.server import teacher
from pages.server.cache import cached
from pages.server.internals import Container
from pages.ui import tabs
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import choice, control, controls_for, named
from pages.worksheets import choices
from pages.worksheets.choices import MAX_STUDENTS
from pages.workspace import links
from pages.workspace.choices import MAX_TYPED
from pages.workspace.state import MAX_SEED

ONE_SHEET, CLASS_SET = "make-a-worksheet", "class-set"  # ids in links
SHEETS = {"questions": "Worksheet", "key": "Answer key"}
RENDERERS = {"questions": teaching.questions_html, "key": teaching.answers_html}
_sheets = cached(teaching.class_set)


def make(live: LiveWorkspace) -> None:
    plan, row = _controls(live)
    is_set = live.workspace.places.get("worksheets") == CLASS_SET
    if not teacher.may_see_keys():
        if is_set:
            st.info("A class set comes with its answer keys, so it is kept for the teacher.")
        _one_sheet(live, plan)
        return
    names = live[choices.STUDENT_NAMES].strip().splitlines()
    number = (sum(bool(name.strip()) for name in names) or live[choices.STUDENTS]) if is_set else 1
    with row:
        hint = "More than one gives a class set: a different sheet for each student."
        limits = {"min_value": 1, "max_value": MAX_STUDENTS, "width": 130, "help": hint}
        shown, change = min(number, MAX_STUDENTS), partial(_set_number, live)
        control(live, st.number_input, "Sheets", "students", shown, change, **limits)
    if is_set:
        _class_set(live, plan)
    else:
        _one_sheet(live, plan)


def _set_number(live: LiveWorkspace, number: int) -> None:
    was_set = live.workspace.places.get("worksheets") == CLASS_SET
    if number > 1 and was_set and live[choices.STUDENT_NAMES].strip():
        raise SettingsError("There is a sheet for each name. Change the names, or give 1.")
    tabs.go_to(live, "worksheets", CLASS_SET if number > 1 else ONE_SHEET)
    if number > 1:
        live.choose(choices.STUDENTS, number)


def _one_sheet(live: LiveWorkspace, plan: SheetPlan) -> None:
    seed, kind = live.sampling.seed, "questions"
    with st.container(horizontal=True, vertical_alignment="center"):
        if teacher.may_see_keys():
            options = {"required": True, "label_visibility": "collapsed", **named(SHEETS)}
            kind = choice(live, st.segmented_control, "Show", choices.SHEET, **options)
        html = RENDERERS[kind](teaching.make_worksheet(live.parts.train, seed, plan))
        file = f"{SHEETS[kind].lower().replace(' ', '-')}-{seed}.html"
        _download("Download to print", "sheet", html, file, "text/html")
        if teacher.keeps_keys():
            whose = "you: students do not see them" if teacher.may_see_keys() else "the teacher"
            st.caption(f"Answer keys are kept for {whose}.")
    st.iframe(html, height="content", alt=f"{SHEETS[kind]} {seed}")


def _class_set(live: LiveWorkspace, plan: SheetPlan) -> None:
    left, right = st.columns(2, gap="medium", vertical_alignment="center")
    with left:
        label = "Names, one on each line (optional)"
        hint = "Each gets a sheet with its name. Names are in saved work, but never in a link."
        box = {"max_chars": MAX_TYPED, "height": 150, "help": hint}
        typed = choice(live, st.text_area, label, choices.STUDENT_NAMES, **box)
    with right:
        names = teaching.class_list(typed, MAX_STUDENTS)
        number = len(names) or live[choices.STUDENTS]
        sheets = _sheets(live.parts.train, live.sampling.seed, plan, number)
        first, make_zip = sheets[0].sheet.seed, partial(teaching.class_zip, sheets, names)
        file = f"worksheets-from-{first}.zip"
        _download("Download the class set", "class", make_zip, file, "application/zip")
        st.caption(
            "A zip file of sheets that all differ, their keys, and a table to mark from. To see "
            f"one sheet or key again, ask for 1 sheet with its number, such as {first}, as the "
            "seed. Keep the corpus and the choices the same."
        )


def _controls(live: LiveWorkspace) -> tuple[SheetPlan, Container]:
    """Draw the choices of a sheet. Return its plan, and the last row of controls."""
    plan = _plan(live)

    def choose(exercises: list[str]) -> None:
        chosen = SheetPlan(exercises=tuple(each for each in SHEET_EXERCISES if each in exercises))
        live.choose(
            choices.SHEET_EXERCISES, None if chosen == USUAL_PLAN else "-".join(chosen.exercises)
        )

    options = {"selection_mode": "multi", **named(SHEET_EXERCISES)}
    control(live, st.pills, "Exercises", "sheet_exercises", list(plan.exercises), choose, **options)
    with (row := st.container(horizontal=True, vertical_alignment="bottom")):
        if plan.has_ngrams:
            orders = named({order: order_name(order).title() for order in SHEET_ORDERS})
            choice(live, st.selectbox, "Order", choices.SHEET_ORDER, width=130, **orders)
        if plan.has_smoothing:
            control(
                live,
                st.selectbox,
                "Smoothing",
                "sheet_smoothing",
                plan.smoothing,
                lambda new: live.choose(
                    choices.SHEET_SMOOTHING, "" if new == USUAL_PLAN.smoothing else new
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
    return plan, row


def _plan(live: LiveWorkspace) -> SheetPlan:
    """Return the plan. Report and reset any unknown method or exercise in a link or file."""
    plan = SheetPlan(live[choices.SHEET_ORDER])
    for chosen, read in (
        (choices.SHEET_SMOOTHING, lambda text: {"smoothing": text}),
        (
            choices.SHEET_EXERCISES,
            lambda text: {"exercises": tuple(dict.fromkeys(text.split("-")))},
        ),
    ):
        if live[chosen] == chosen.default:
            continue
        try:
            plan = replace(plan, **read(live[chosen]))
        except SettingsError as error:
            name = chosen.key.replace("_", "-")
            live.visit.problems.append(links.bad_value(name, live[chosen], error))
            live.choose(chosen, chosen.default)
    return plan


def _download(label: str, name: str, data: str | Callable[[], bytes], file: str, mime: str) -> None:
    icon = ":material/download:"
    st.download_button(label, data, file, mime, f"print-{name}", on_click="ignore", icon=icon)
