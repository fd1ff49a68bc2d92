"""Widgets that show a value of the workspace and report changes to it, and lazy tabs.

The workspace is the only truth. So a value survives page switches, and a preset, a link, a saved
file and a click on a chart can all set it.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import streamlit as st
from streamlit.runtime.scriptrunner import RerunException, get_script_run_ctx

from lm_core import Upload
from pages.ui.state import LiveWorkspace, guarded, report
from pages.workspace import links, quota
from pages.workspace.source import Uploads

View = Callable[[LiveWorkspace], object]  # one that a lesson can quote returns what it drew


class Tab(NamedTuple):
    id: str  # in links, so it stays when the label is reworded
    label: str
    view: View
    needs_counts: bool = False


def control(
    widget: Callable[..., Any],
    label: str,
    key: str,
    value: object,
    change: Callable[[Any], object],
    **options: Any,
) -> None:
    # A widget on another page is a new one to the browser, though its key has kept a value.
    page, pages = st.session_state.get("page"), st.session_state.setdefault("drawn-on", {})
    if st.session_state.get(key, ...) != value or pages.get(key) != page:
        st.session_state[key], pages[key] = value, page
    callback = guarded(_to_the_end, lambda: change(st.session_state[key]))
    widget(label, key=key, on_change=callback, **options)


def _to_the_end(action: Callable[[], object]) -> None:
    """The visitor's next click interrupts a callback, which would lose what they just entered."""
    try:
        action()
    except RerunException:
        _to_the_end(action)
        raise


def controls_for(live: LiveWorkspace, part: str) -> Callable[..., None]:
    """`control` for the fields of the work's settings, sampling or source, by their name."""

    def field_control(widget: Callable[..., Any], label: str, field: str, **options: Any) -> None:
        value, change = (
            getattr(getattr(live.workspace, part), field),
            getattr(live, f"change_{part}"),
        )
        control(
            widget, label, live.key(field), value, lambda new: change(**{field: new}), **options
        )

    return field_control


def persistent(live: LiveWorkspace, widget: str) -> dict[str, Any]:
    """Arguments for a widget that only its own view reads, so that it survives page switches."""
    return {"key": live.key(widget), "persist_state": "session"}


def place(live: LiveWorkspace, page: str, ids: Sequence[str]) -> str:
    """The id of a page's open tab or lesson. The link may have said."""
    if linked := live.places.pop("", ""):
        live.places[page] = linked if linked in ids else ""
        if linked not in ids:
            report(links.bad_value("view", linked))
    return live.places[page] if live.places.get(page) in ids else ids[0]


def tabs(live: LiveWorkspace, page: str, all_tabs: Sequence[Tab]) -> None:
    """Only the open tab's view runs."""
    offered = {tab.id: tab for tab in all_tabs if live.has_counts or not tab.needs_counts}
    labels, key = [tab.label for tab in offered.values()], live.key(f"{page}-tab")
    opened = offered[place(live, page, list(offered))]
    if st.session_state.get(key) != opened.label:
        st.session_state[key] = opened.label

    def remember() -> None:
        live.places[page] = list(offered)[labels.index(st.session_state[key])]

    with st.tabs(labels, key=key, on_change=remember)[labels.index(opened.label)]:
        opened.view(live)


def uploader(label: str, name: str, accept: Callable[[Uploads], object], **options: Any) -> None:
    """Hands over the files once and then forgets them, so that only the workspace holds them."""
    used = f"{name}-uploads"
    key = f"{name}-{st.session_state.get(used, 0)}"

    def receive() -> None:
        files = st.session_state[key]
        files = files if isinstance(files, list) else [files] if files else []
        uploads = Uploads(tuple(Upload(file.name, file.getvalue()) for file in files))
        st.session_state[used] = st.session_state.get(used, 0) + 1
        if context := get_script_run_ctx():  # Streamlit would keep every upload for good
            context.uploaded_file_mgr.remove_session_files(context.session_id)
        if files:
            accept(quota.admit(uploads))

    st.file_uploader(label, key=key, on_change=guarded(_to_the_end, receive), **options)
