"""Of a page's tabs, only the open one is computed, and only its controls are shown."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import streamlit as st

from pages.server.internals import Container
from pages.ui import sidebar
from pages.ui.live import LiveWorkspace
from pages.ui.sidebar import Acts
from pages.ui.widgets import View, bound, control, named
from pages.workspace import links


class Tab(NamedTuple):
    id: str  # in links, so it stays when the label is reworded
    label: str
    view: View
    needs_counts: bool = False
    acts: Acts = Acts.MODEL  # the settings that change what it shows
    also: Collection[str] = ()  # the ids of the other views that it holds


def place(live: LiveWorkspace, page: str, ids: Sequence[str]) -> str:
    """Return the id of a page's open tab or lesson, or the first if a link named an unknown one."""
    chosen = live.workspace.places.get(page, ids[0])
    if chosen not in ids:
        live.visit.problems.append(links.bad_value("view", chosen))
        live.change(places={p: id_ for p, id_ in live.workspace.places.items() if p != page})
    return chosen if chosen in ids else ids[0]


def go_to(live: LiveWorkspace, page: str, place_id: str) -> None:
    live.change(places={**live.workspace.places, page: place_id})


def draw(live: LiveWorkspace, page: str, all_tabs: Sequence[Tab]) -> None:
    holder = {id_: tab for tab in all_tabs for id_ in (tab.id, *tab.also)}
    view_id = place(live, page, list(holder))
    offered = [tab for tab in all_tabs if live.has_counts or not tab.needs_counts]
    if not offered:
        sidebar.offer(live, Acts.MODEL)
        return
    opened = holder[view_id] if holder[view_id] in offered else offered[0]

    def switch(tab_id: str) -> None:
        """Open a tab at the view that it last showed."""
        places = dict(live.workspace.places)
        if (left := places.get(page)) in holder and left != holder[left].id:
            places[f"{page}/{holder[left].id}"] = left
        places[page] = places.pop(f"{page}/{tab_id}", tab_id)
        live.change(places=places)

    sidebar.offer(live, opened.acts)
    with open_tab(live, f"{page}-tab", {tab.id: tab.label for tab in offered}, opened.id, switch):
        opened.view(live)


def choose_view(live: LiveWorkspace, page: str, label: str, titles: Mapping[str, str]) -> str:
    """Draw a list of the views that one tab holds, and return the id of the chosen one."""
    chosen = live.workspace.places.get(page, "")
    chosen = chosen if chosen in titles else next(iter(titles))
    if not live.visit.is_printing:
        name = f"{page}-view-{hash(tuple(titles.values()))}"  # a list ignores a renamed entry
        options = {"label_visibility": "collapsed", "width": 280, "filter_mode": None}
        change = partial(go_to, live, page)
        control(live, st.selectbox, label, name, chosen, change, **options, **named(titles))
    return chosen


def open_tab(
    live: LiveWorkspace,
    name: str,
    labels: Mapping[str, str],
    opened: str,
    change: Callable[[str], object],
) -> Container:
    """Draw a row of tabs, and return the open one."""
    ids = {label: id_ for id_, label in labels.items()}
    key, record = bound(live, name, opened, change, read=ids.get)
    drawn = st.tabs(list(ids), default=labels[opened], key=key, on_change=record)
    return drawn[list(labels).index(opened)]
