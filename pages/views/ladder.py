"""The ladder: counts, a network and pretrained models, on one text and one scale."""

from functools import partial

import pandas as pd
import streamlit as st

from lm_core import analysis
from lm_core.analysis import Rung
from lm_core.base.formatting import counted, number
from lm_core.models import Unbuilt, neural
from pages.ui import charts, downloads, tables, text
from pages.ui.chart_specs import Axis
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import button, choice
from pages.views.measures import BITS_PER_BYTE, MAY_HAVE_READ
from pages.views.reading import held_out_typing
from pages.workspace.view_choices import MAX_CUT


def ladder(live: LiveWorkspace) -> None:
    st.write("From counting single tokens to a transformer, each model scores the same new text.")
    held_out_typing(live)
    if not live.views.ladder:
        climb = partial(live.change_views, ladder=True)
        button(live, "Climb the ladder", "climb", climb, type="primary")
    elif live.parts.held_out:
        _climb(live)
    if missing := [entry for entry in neural.entries() if not neural.is_ready(entry)]:
        with st.expander("Add a pretrained model", len(missing) == len(neural.entries())):
            for entry in missing:
                downloads.offer(live, entry, "ladder")


def _climb(live: LiveWorkspace) -> None:
    training, recipes = live.parts.train, analysis.ladder_recipes(live.settings.merges)
    name, lowest = next(iter(recipes.items()))
    counting = Unbuilt(lowest, training)
    # The same text with or without pretrained models, so that a download moves no other figure.
    basis = analysis.whole(counting, live.parts, nbytes=neural.PretrainedRecipe.quick_bytes)
    if (unseen := analysis.fair_text({name: counting}, basis.text, [name]).text) is None:
        st.error("All of the held-out text is in the training text too. Give other held-out text.")
        return
    example = analysis.example_prompt(training)
    box = {"max_chars": MAX_CUT, "placeholder": example}
    prompt = choice(live, st.text_input, "A prompt for them all", "ladder_prompt", **box) or example
    place, rungs = st.empty(), {}
    for name, recipe in recipes.items():
        rungs[name] = analysis.rung(recipe, training, unseen, prompt, live.sampling.seed)
        if len(rungs) >= len(analysis.COUNTED_ORDERS):  # the slow ones appear one by one
            with place.container():
                _draw(rungs, prompt)
    text.notes(
        [
            f"Bits per byte, on {counted(len(unseen), unseen.unit)} of the {basis.role} text.",
            BITS_PER_BYTE,
            "The counts and the network learn from your corpus, cut into its own subwords.",
            *([] if recipe.learns else [MAY_HAVE_READ]),
        ]
    )
    tables.download("ladder", partial(_table, rungs))


def _table(rungs: dict[str, Rung]) -> pd.DataFrame:
    rows = [(name, *rung) for name, rung in rungs.items()]
    return pd.DataFrame(rows, columns=["model", "bits per byte", "continuation"])


def _draw(rungs: dict[str, Rung], prompt: str) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        axis, alt = Axis("Bits per byte"), "Each model's bits per byte"
        charts.bars(_table(rungs), "model", {"bits per byte": "bits per byte"}, axis, alt)
    with right:
        opening = f'<span class="lm-prompt">{text.plain(prompt)}</span>'
        text.cards(
            text.card(opening + text.plain(" ".join(written.split("\n"))), [name], number(bits))
            for name, (bits, written) in rungs.items()
        )
