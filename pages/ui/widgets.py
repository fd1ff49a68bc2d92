"""Widgets that show a value of the workspace and report changes to it, and lazy tabs.

The workspace is the only truth. So a value survives page switches, and a preset, a link, a saved
file and a click on a chart can all set it.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import RerunException, get_script_run_ctx

from lm_core import Upload
from pages.ui.state import LiveWorkspace, guarded, report
from pages.workspace import links, quota
from pages.workspace.source import Uploads

View = Callable[[LiveWorkspace], None]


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


def place(live: LiveWorkspace, page: str, names: Sequence[str]) -> str:
    """Which of a page's tabs or lessons is open. The link may have said."""
    by_slug = {slug(name): name for name in names}
    if linked := live.places.pop("", ""):
        live.places[page] = linked if linked in by_slug else ""
        if linked not in by_slug:
            report(links.bad_value("view", linked))
    return by_slug.get(live.places.get(page, ""), names[0])


def slug(name: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", name.lower()))


def tabs(live: LiveWorkspace, page: str, views: Mapping[str, View]) -> None:
    """Only the open tab's view runs."""
    names, key = list(views), live.key(f"{page}-tab")
    opened = place(live, page, names)
    if st.session_state.get(key) != opened:
        st.session_state[key] = opened

    def remember() -> None:
        live.places[page] = slug(st.session_state[key])

    with st.tabs(names, key=key, on_change=remember)[names.index(opened)]:
        views[opened](live)


def uploader(label: str, name: str, accept: Callable[[Uploads], object], **options: Any) -> None:
    """Hands over the files once and then forgets them, so that only the workspace holds them."""
    used = f"{name}-uploads"
    key = f"{name}-{st.session_state.get(used, 0)}"

    def receive() -> None:
        files = st.session_state[key]
        files = files if isinstance(files, list) else [files] * (files is not None)
        uploads = Uploads(tuple(Upload(file.name, file.getvalue()) for file in files))
        st.session_state[used] = st.session_state.get(used, 0) + 1
        if context := get_script_run_ctx():  # Streamlit would keep every upload for good
            context.uploaded_file_mgr.remove_session_files(context.session_id)
        if files:
            accept(quota.admit(uploads))

    st.file_uploader(label, key=key, on_change=guarded(_to_the_end, receive), **options)
