"""Choosing the smoothing's parameter and the cut-off, by curve, by heat map, or by search."""

from functools import partial

import streamlit as st

from lm_core.analysis import counts
from lm_core.analysis.counts import best_settings
from pages.ui import charts, tables, text
from pages.ui.chart_specs import Axis
from pages.ui.settings_controls import set_parameter
from pages.ui.state import LiveWorkspace, guarded, progress
from pages.ui.widgets import control

PERPLEXITY = Axis("Perplexity")
BOTH_TEXTS = {"development": "Development text", "training": "Training text"}
CUTOFF = Axis("Cut-off", "steps")


def curves(live: LiveWorkspace) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        parameter_curve(live)
    with right:
        cutoff_curves(live)


def _which_parameter(live: LiveWorkspace) -> int:
    parameters = live.settings.parameters
    number = len(parameters)
    which = live.tuned if 0 <= live.tuned < number else number - 1
    if number > 1:
        control(
            st.selectbox,
            "Which parameter",
            live.key("tuned"),
            which,
            partial(setattr, live, "tuned"),
            options=range(number),
            format_func=lambda each: parameters[each].label,
            label_visibility="collapsed",
            width=230,
        )
    return which


def _no_parameter(live: LiveWorkspace) -> bool:
    settings = live.settings
    if not settings.parameters:
        st.info(
            f"{settings.smoothing.title} has no parameter to tune. Choose interpolation, add-k or "
            "absolute discounting in the sidebar for one, or see the Methods tab."
        )
    return not settings.parameters


def parameter_curve(live: LiveWorkspace) -> None:
    if _no_parameter(live):
        return
    settings, trial = live.settings, live.trial()
    symbols = " and ".join(dict.fromkeys(parameter.symbol for parameter in settings.parameters))
    with st.container(horizontal=True):
        hint = "Searches on development text, never on the test text."
        st.button(f"Find the best {symbols}", on_click=guarded(_take_best, live), help=hint)
        which = _which_parameter(live)
    with progress("Trying values…") as report:
        table = counts.parameter_curve(trial, which, report)
    parameter = settings.parameters[which]
    charts.curves(
        table,
        "value",
        BOTH_TEXTS,
        Axis(parameter.label, "log" if parameter.logarithmic else "zero", "~g"),
        PERPLEXITY,
        f"Perplexity of training and development text against {parameter.symbol}",
        settings.values[which],
        partial(set_parameter, live, which),
    )
    text.notes(["The grey line is your setting; click a curve to move it.", *trial.scoring_notes])
    tables.download("parameter-curve", lambda: table)


def _take_best(live: LiveWorkspace) -> None:
    with st.spinner("Searching…"):
        live.change(settings=best_settings(live.trial(), live.settings))
    st.toast(f"Best on held-out text: {live.settings.smoothing.describe()}")


def cutoff_curves(live: LiveWorkspace) -> None:
    settings = live.settings
    trial = live.trial(recounting_order=settings.order)
    with progress("Trying cut-offs…") as report:
        table = counts.cutoff_curve(trial, report)
    follows = "fixed N" in table
    series = {"perplexity": "N follows the cut-off", "fixed N": "N fixed"}
    draw = partial(
        charts.curves,
        table,
        "cut-off",
        x=CUTOFF,
        current=settings.cutoff,
        pick=lambda cutoff: live.change_settings(cutoff=int(cutoff)),
    )
    alt = "Perplexity of development text against the cut-off"
    draw(series if follows else {"perplexity": "development"}, y=PERPLEXITY, alt=alt, height=210)
    alt = "Coverage of development text against the cut-off"
    draw({"coverage": "development"}, y=Axis("Coverage", "zero", "~%"), alt=alt, height=150)
    if follows:
        st.write(
            "With N = K + 1, a higher cut-off leaves fewer tokens to choose from, and all cut "
            "tokens count as one. That alone lowers perplexity. Only the **fixed N** curve says "
            "whether the model got better."
        )
    text.notes(["Both curves are on development text.", *trial.notes])
    tables.download("cutoff-curve", lambda: table)


def heat_map(live: LiveWorkspace) -> None:
    settings = live.settings
    if _no_parameter(live):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        which = _which_parameter(live)
        st.caption("Perplexity on development text; bluer is better. Click a cell to take it.")
    symbol, trial = settings.parameters[which].symbol, live.trial(recounting_order=settings.order)
    with progress("Trying settings…") as report:
        table = counts.parameter_by_cutoff(trial, which, report)

    def pick(value: float, cutoff: int) -> None:
        set_parameter(live, which, value)
        live.change_settings(cutoff=cutoff)

    charts.heat_map(
        table,
        ("value", "cut-off", "perplexity"),
        (symbol, "cut-off", "perplexity"),
        f"Perplexity of development text for each {symbol} and cut-off",
        (settings.values[which], settings.cutoff),
        pick,
    )
    if settings.vocab_size is None:
        st.warning("N = K + 1 shrinks with the cut-off, so the rows cannot be compared. Fix N.")
    text.notes(trial.notes)
    tables.download("heat-map", lambda: table)
