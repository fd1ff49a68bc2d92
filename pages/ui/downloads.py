"""A pretrained model is downloaded only when someone who has seen its size asks for it."""

from functools import partial

import streamlit as st

from lm_core.models import neural
from lm_core.models.neural import ModelEntry, PretrainedModel, PretrainedRecipe
from pages.server import transformers
from pages.ui import text
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import button


def offer(live: LiveWorkspace, entry: ModelEntry, where: str = "") -> None:
    name, facts = f"download-{where}-{entry.key}", f"{entry.credit}. Licence: {entry.licence}."
    with st.container(horizontal=True, vertical_alignment="center"):
        st.info(text.escape(f"{entry.title} is not on this computer yet. {facts}"))
        if entry.download_bytes or entry.key in live.visit.sized:
            label = f"Download {transformers.download_size(entry) / 1e6:,.0f} MB"
            button(live, label, name, partial(_fetch, entry), icon=":material/download:")
        else:
            button(live, "Ask for its size", name, partial(_ask, live, entry))


def _ask(live: LiveWorkspace, entry: ModelEntry) -> None:
    transformers.download_size(entry)
    live.visit.sized.add(entry.key)


def _fetch(entry: ModelEntry) -> str:
    transformers.download(entry)
    return f"{entry.title} is ready, also for use offline."


def smallest_transformer() -> ModelEntry:
    """Return the smallest base model that is downloaded, or else the smallest on offer."""
    entries = sorted(neural.entries(), key=lambda e: (e.chats, e.download_bytes or float("inf")))
    return next(filter(neural.is_ready, entries), entries[0])


def any_transformer(live: LiveWorkspace) -> PretrainedModel | None:
    """Return the chosen transformer or the smallest. If none is downloaded, offer one."""
    if isinstance(chosen := live.workspace.recipe, PretrainedRecipe):
        return transformers.transformer(chosen.entry)
    if neural.is_ready(entry := smallest_transformer()):
        return transformers.transformer(entry)
    offer(live, entry, "any")
    return None
