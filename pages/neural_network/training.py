"""The small network trains while the visitor watches its loss and its samples."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from lm_core import CorpusError, SettingsError
from lm_core.base.formatting import counted, number
from lm_core.models.neural import Checkpoint, Network, NetworkRecipe
from pages.server import networks
from pages.server.waiting import Status, watching
from pages.ui import charts, tables, text
from pages.ui.chart_specs import Axis
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import button
from pages.workspace import kinds

SERIES = {
    "held-out": "Held-out text",
    "training": "Training text",
    "Kneser-Ney": "Kneser-Ney, held-out",
}
SAMPLES = 4


def trained(live: LiveWorkspace) -> Network | None:
    """Return the trained network. Until there is one, draw the Train button or the progress."""
    recipe, corpus = kinds.network_of(live.workspace), live.parts.train
    if (network := networks.finished(recipe, corpus)) is None and live.visit.is_training:
        place = st.empty()
        with place.container():
            network = _watch(live, recipe)
        place.empty()
    live.visit.is_training = False
    if network is None:
        st.write(
            f"The network predicts each token from the last {recipe.context}. It starts with "
            "random weights, and training nudges them to predict better."
        )
        button(live, "Train", "train", partial(_train, live), type="primary")
    return network


def _train(live: LiveWorkspace, **options: object) -> None:
    if options:
        live.workspace = kinds.with_network_options(live.workspace, **options)
    live.visit.is_training = True


def _stop(live: LiveWorkspace) -> None:
    recipe, live.visit.is_training = kinds.network_of(live.workspace), False
    so_far = networks.checkpoints(recipe, live.parts.train)
    if so_far and not networks.finished(recipe, live.parts.train):
        live.workspace = kinds.with_network(live.workspace, replace(recipe, steps=so_far[-1].step))


def _watch(live: LiveWorkspace, recipe: NetworkRecipe) -> Network:
    corpus, drawn = live.parts.train, 0
    baseline = networks.kneser_ney_loss(recipe, corpus)
    with st.container(horizontal=True, vertical_alignment="center"):
        button(live, "Stop training", "stop", partial(_stop, live), type="primary")
        bar = st.empty()
    picture = st.empty()

    def draw(status: Status | None) -> None:
        nonlocal drawn
        if status:
            ahead = f"Waiting for {counted(status.ahead, 'earlier network')}…"
            bar.progress(status.done, ahead if status.ahead else "Training…")
        if len(so_far := networks.checkpoints(recipe, corpus)) > drawn:
            drawn = len(so_far)
            with picture.container():
                _progress(so_far, baseline)

    try:
        with watching(draw):
            return networks.network(recipe, corpus)
    except CorpusError, SettingsError:
        live.visit.is_training = False
        raise


def _table(checkpoints: Sequence[Checkpoint], baseline: float | None) -> pd.DataFrame:
    table = pd.DataFrame(checkpoints, columns=["step", "training", "held-out", "sample"])
    return table if baseline is None else table.assign(**{"Kneser-Ney": baseline})


def _progress(checkpoints: Sequence[Checkpoint], baseline: float | None) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        series = {"training": SERIES["training"]} if baseline is None else SERIES
        axes = Axis("Training step", "zero", ",d"), Axis("Loss, bits per token")
        alt = "The network's loss as it trains, beside Kneser-Ney's"
        charts.curves(_table(checkpoints, baseline), "step", series, *axes, alt, height=340)
    with right:
        last = len(checkpoints) - 1
        spread = sorted({last * n // (SAMPLES - 1) for n in range(SAMPLES)})
        text.cards(
            text.card(text.plain(each.sample, 160), [f"What it wrote at step {each.step:,}"])
            for each in (checkpoints[place] for place in spread)
        )


def training(live: LiveWorkspace) -> None:
    if not (network := trained(live)):
        return
    recipe = kinds.network_of(live.workspace)
    baseline, loss = networks.kneser_ney_loss(recipe, live.parts.train), _loss_of(network)
    stopped = "" if recipe.steps is None else "Training was stopped early. "
    size = f"The network has {network.parameters:,} parameters"
    if baseline is None or loss is None:
        st.write(f"{stopped}{size}, and was trained for {counted(network.step, 'step')}.")
    else:
        outcome = "beats" if loss < baseline else "does not beat"
        st.write(
            f"{stopped}{size}. It did best after {counted(network.step, 'step')}, with a held-out "
            f"loss of **{number(loss)} bits** per token. That {outcome} a Kneser-Ney 5-gram's "
            f"**{number(baseline)}**, on the same text and vocabulary."
        )
    with st.container(horizontal=True):
        seed = recipe.seed + (recipe.steps is None)
        label = "Train another" if recipe.steps is None else "Train to the end"
        button(live, label, "train-again", partial(_train, live, seed=seed))
        if not kinds.network_in_use(live.workspace):
            use = partial(kinds.with_kind, menu_id=recipe.menu_id)
            button(
                live, "Use it on every page", "use-network", lambda: live.take(use(live.workspace))
            )
    _progress(network.history, baseline)
    held_out = (
        [] if baseline is None else ["The held-out text here was set aside from the training text."]
    )
    text.notes([*held_out, *network.notes])
    table = _table(network.history, baseline)
    tables.download("training", lambda: table)


def _loss_of(network: Network) -> float | None:
    return next(each.held_out_loss for each in network.history if each.step == network.step)
