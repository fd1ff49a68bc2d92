"""A page's tabs. Only the open one is computed, and only its controls are shown."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.ui import sidebar
from pages.ui.live import LiveWorkspace
from pages.ui.sidebar import Acts
from pages.ui.widgets import View, bound
from pages.workspace import links


class Tab(NamedTuple):
    id: str  # in links, so it stays when the label is reworded
    label: str
    view: View
    needs_counts: bool = False
    acts: Acts = Acts.MODEL  # the settings that change what it shows


def place(live: LiveWorkspace, page: str, ids: Sequence[str]) -> str:
    """The id of a page's open tab or lesson. A link may have named one that does not exist."""
    chosen = live.workspace.places.get(page, ids[0])
    if chosen not in ids:
        live.visit.problems.append(links.bad_value("view", chosen))
        live.change(places={p: id_ for p, id_ in live.workspace.places.items() if p != page})
    return chosen if chosen in ids else ids[0]


def go_to(live: LiveWorkspace, page: str, place_id: str) -> None:
    live.change(places={**live.workspace.places, page: place_id})


def draw(live: LiveWorkspace, page: str, all_tabs: Sequence[Tab]) -> None:
    offered = {tab.id: tab for tab in all_tabs if live.has_counts or not tab.needs_counts}
    opened = (
        place(live, page, [tab.id for tab in all_tabs]) if page in live.workspace.places else ""
    )
    opened = opened if opened in offered else next(iter(offered))
    labels = {id_: tab.label for id_, tab in offered.items()}
    sidebar.offer(live, offered[opened].acts)
    with open_tab(live, f"{page}-tab", labels, opened, partial(go_to, live, page)):
        offered[opened].view(live)


def open_tab(
    live: LiveWorkspace,
    name: str,
    labels: Mapping[str, str],
    opened: str,
    change: Callable[[str], object],
) -> DeltaGenerator:
    """Draws a row of tabs, and returns the open one."""
    ids = {label: id_ for id_, label in labels.items()}
    key, record = bound(live, name, opened, change, read=ids.get)
    drawn = st.tabs(list(ids), default=labels[opened], key=key, on_change=record)
    return drawn[list(labels).index(opened)]
