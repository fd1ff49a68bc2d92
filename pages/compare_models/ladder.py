"""One button pins the ladder, a series of models from a unigram to a transformer."""

from functools import partial

import streamlit as st

from lm_core import Corpus
from lm_core.analysis.comparison import LADDER, MIXTURE, subword_costs
from lm_core.base.formatting import number
from lm_core.models import Recipe, neural
from pages.server.lazy_model import LazyModel
from pages.ui import downloads, tabs
from pages.ui.live import LiveWorkspace
from pages.ui.text import escape
from pages.ui.widgets import button
from pages.workspace import edits
from pages.workspace.state import Pin, Workspace, suggested_name

RANKING, VIEW = "on-one-text", "the-ladder"  # ids in links


def _has_transformer(work: Workspace) -> bool:
    return not all(pin.recipe.learns for pin in work.pins)


def _missing(work: Workspace) -> list[Recipe]:
    recipes = [recipe for recipe in LADDER if not work.is_pinned(recipe)]
    if not _has_transformer(work) and neural.is_ready(entry := downloads.smallest_transformer()):
        return [*recipes, neural.PretrainedRecipe(entry.key)]
    return recipes


def is_offered(work: Workspace) -> bool:
    """Say whether the ladder is offered above the ranking, rather than in the row of pins."""
    return not work.pins or work.places.get("compare_models") == VIEW


def offer(live: LiveWorkspace) -> None:
    st.write(
        "The **ladder** ranks a unigram, a bigram, a 5-gram, that 5-gram mixed with a neural "
        "network, and a transformer, all on the same held-out text."
    )
    pin_button(live, type="primary")


def pin_button(live: LiveWorkspace, **look: str) -> None:
    if _missing(live.workspace):
        button(live, "Pin the ladder", "pin-ladder", partial(_pin, live), **look)


def _pin(live: LiveWorkspace) -> None:
    work = live.workspace
    for recipe in _missing(work):
        pin = Pin(suggested_name(work.source, recipe, work.pins), work.source, recipe)
        work = edits.with_pin(work, pin, len(work.pins))
    for pin in work.pins[len(live.workspace.pins) :]:
        pin.model()  # one that cannot be built is refused here, not on every later page
    live.workspace = work
    tabs.go_to(live, "compare_models", RANKING)


def explain(live: LiveWorkspace, text: Corpus) -> None:
    """If the ladder is pinned, say why its network is mixed, and offer a missing transformer."""
    work = live.workspace
    if not work.is_pinned(MIXTURE):
        return
    network, counts = (
        subword_costs(LazyModel(recipe, live.parts.train), text)
        for recipe in (MIXTURE.network, MIXTURE.network.asked)
    )
    said = (
        f"Alone, the network needs {number(network.bits_per_byte, 3)} bits per byte here, "
        f"and the 5-gram {number(counts.bits_per_byte, 3)}."
    )
    inside, elsewhere = (
        ours - theirs for ours, theirs in zip(network[1:], counts[1:], strict=True)
    )
    if network.bits_per_byte > counts.bits_per_byte and inside > max(elsewhere, 0):
        said += (
            " The network is worse at spelling, which counts simply memorise. On subwords in "
            f"the middle or at the end of a word, it needs {network.inside_words:,.0f} bits and "
            f"the 5-gram {counts.inside_words:,.0f}. On all other tokens they need "
            f"{network.elsewhere:,.0f} and {counts.elsewhere:,.0f}. With whole words as tokens "
            "there is nothing to spell, which is why the network alone often wins on words."
        )
    st.write(said)
    if _has_transformer(work) or live.visit.is_printing:
        return
    if neural.is_ready(entry := downloads.smallest_transformer()):
        button(live, f"Pin {escape(entry.title)} too", "pin-transformer", partial(_pin, live))
    else:
        downloads.offer(live, entry, "ladder")
