"""A visitor tunes the smoothing parameter and the cut-off by curve, heat map or search."""

import math
from functools import partial

import streamlit as st

from lm_core.base.formatting import listed, number
from lm_core.models.ngram import METHODS
from pages.server import jobs
from pages.server.internals import Container
from pages.tokenizers import subwords
from pages.tune import sweeps
from pages.tune.measures import stand_on, why_infinite
from pages.tune.sweeps import Sweep
from pages.ui import charts, tables, text
from pages.ui.chart_specs import Axis
from pages.ui.live import LiveWorkspace
from pages.ui.settings_controls import set_parameter
from pages.ui.widgets import button, choice, named, on_screen
from pages.workspace.best import find_best
from pages.workspace.choices import PARAMETER

PERPLEXITY = Axis("Perplexity")
CUTOFF = Axis("Cut-off", "steps")


def both_texts(sweep: Sweep) -> dict[str, str]:
    held_out = "Development text" if sweep.basis.role == "development" else "Held-out text"
    return {"held-out": held_out, "training": "Training text"}


def download(name: str, sweep: Sweep) -> None:
    table = sweep.table  # the download must not keep the model alive
    tables.download(name, lambda: table)


def all_infinite(live: LiveWorkspace, sweep: Sweep, lead: str) -> bool:
    """Say whether every point is infinite. If so, show the cause and offer the remedy."""
    if is_blank := sweep.lowest() is None:
        why_infinite(live, sweep.basis.model, sweep.basis.result, sweep.basis.where, lead)
    return is_blank


def parameter_and_cutoff(live: LiveWorkspace, row: Container | None = None) -> None:
    if live.settings.parameters:
        stand_on(live.trial())
    left, right = st.columns(2, gap="medium")
    with left:
        parameter_curve(live, row)
    with right:
        if live.settings.unfitted_tokenizer.has_merges:
            subwords.curves(live)
        else:
            cutoff_curves(live)


def _which_parameter(live: LiveWorkspace) -> int:
    parameters = live.settings.parameters
    number = len(parameters)
    chosen = min(live[PARAMETER] or number, number)
    if number > 1:
        labels = named({n: each.label for n, each in enumerate(parameters, start=1)})
        options = {"value": chosen, "label_visibility": "collapsed", "width": 230, **labels}
        choice(live, st.selectbox, "Which parameter", PARAMETER, **options)
    return chosen - 1


def _no_parameter(live: LiveWorkspace) -> bool:
    if not live.settings.parameters:
        others = listed([method.title for method in METHODS.values() if method.declared])
        st.info(f"{live.settings.smoothing.title} has no parameter to tune. {others} have one.")
    return not live.settings.parameters


def parameter_curve(live: LiveWorkspace, row: Container | None = None) -> Sweep | None:
    """Plot perplexity against a smoothing parameter. The controls join `row`, if it is given."""
    if _no_parameter(live):
        return None
    settings, trial = live.settings, live.trial()
    stand_on(trial)
    symbols = listed(list(dict.fromkeys(parameter.symbol for parameter in settings.parameters)))
    with row or st.container(horizontal=True):
        hint = f"Searches on {trial.where}, never on test text."
        button(live, f"Find the best {symbols}", "find-best", partial(_take_best, live), help=hint)
        which = _which_parameter(live)
    with jobs.taking_turns("Trying values") as report:
        sweep = sweeps.parameter_curve(trial, which, report)
    parameter = settings.parameters[which]
    charts.curves(
        sweep.table,
        "value",
        both_texts(sweep),
        Axis(parameter.label, "log" if parameter.logarithmic else "zero", "~g"),
        PERPLEXITY,
        f"Perplexity of training text and {trial.where} against {parameter.symbol}",
        settings.values[which],
        partial(set_parameter, live, which),
    )
    if lowest := sweep.lowest():
        point = f"{number(lowest['held-out'])} at {parameter.symbol} = {lowest['value']:g}"
        line = "The grey line is your setting." + on_screen(live, " Click a curve to move it.")
        text.notes([f"The lowest point drawn for {trial.where} is {point}.", line, *sweep.notes])
    download("parameter-curve", sweep)
    return sweep


def _take_best(live: LiveWorkspace) -> str:
    with st.spinner("Searching…"):
        trial = live.trial()
        smoothing, before, after = find_best(trial, live.parts.development)
    live.change_settings(smoothing=smoothing)
    if math.isinf(after):
        return f"No value is best: every one gives ∞ on {trial.where}. Nothing has changed."
    if after == before:
        return f"The search found nothing better on {trial.where}, so your setting stays."
    change = f"from {number(before, 3)} to {number(after, 3)}"
    return f"{smoothing.describe()} takes the perplexity on {trial.where} {change}."


def cutoff_curves(live: LiveWorkspace) -> Sweep:
    settings = live.settings
    trial = live.trial(recounting_order=settings.order)
    stand_on(trial)
    with jobs.taking_turns("Trying cut-offs") as report:
        sweep = sweeps.cutoff_curve(trial, report)
    draw = partial(
        charts.curves,
        sweep.table,
        "cut-off",
        x=CUTOFF,
        current=settings.cutoff,
        pick=lambda cutoff: live.change_settings(cutoff=int(cutoff)),
    )
    series = {"held-out": "perplexity"}
    if settings.size_follows_cutoff:
        series = {"held-out": "V follows the cut-off", "fixed V": "V fixed"}
    alt = f"Perplexity of {trial.where} against the cut-off"
    draw(series, y=PERPLEXITY, alt=alt, height=340 if len(series) > 1 else 180)
    alt = f"Coverage of {trial.where} against the cut-off"
    draw({"coverage": "coverage"}, y=Axis("Coverage", "zero", "~%"), alt=alt, height=135)
    first, last = sweep.table.V.iloc[[0, -1]]
    if last < first:
        fixed = trial.model.with_settings(vocab_size="auto").vocab_size
        st.write(
            f"Where V follows the cut-off, it falls from {first:,} to {last:,}, so those "
            "perplexities do not compare. "
            f"The **fixed V** curve, at V = {fixed:,}, says whether the model got better."
        )
    text.notes([f"These are figures for {trial.where}."])
    download("cutoff-curve", sweep)
    return sweep


def heat_map(live: LiveWorkspace, row: Container) -> None:
    settings = live.settings
    if _no_parameter(live):
        return
    if settings.unfitted_tokenizer.is_closed:
        st.info("These tokens have no cut-off to set against the smoothing.")
        return
    trial = live.trial(recounting_order=settings.order)
    stand_on(trial)
    with row:
        which = _which_parameter(live)
    symbol = settings.parameters[which].symbol
    with jobs.taking_turns("Trying settings") as report:
        sweep = sweeps.parameter_by_cutoff(trial, which, report)
    if all_infinite(live, sweep, "Every cell would be ∞"):
        return
    row.caption(f"Perplexity on {trial.where}; bluer is lower. Click a cell to take it.")

    def pick(value: float, cutoff: int) -> None:
        set_parameter(live, which, value)
        live.change_settings(cutoff=cutoff)

    charts.heat_map(
        sweep.table,
        ("value", "cut-off", "held-out"),
        (symbol, "Cut-off", "Perplexity"),
        f"Perplexity of {trial.where} for each {symbol} and cut-off",
        (settings.values[which], settings.cutoff),
        pick,
    )
    if settings.size_follows_cutoff and sweep.table["cut-off"].nunique() > 1:
        st.warning("This V follows the cut-off, so the rows cannot be compared. Choose a fixed V.")
    download("heat-map", sweep)
