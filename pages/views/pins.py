"""Pinning models, to compare them later."""

from functools import partial

import streamlit as st

from pages.ui import text
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import button, show_refusal, submit_button
from pages.workspace import edits
from pages.workspace.choices import MAX_NAME, Pin, Workspace, suggested_name

CURRENT = "Current model"


def pinning(live: LiveWorkspace) -> None:
    st.write("Pin this model, change the corpus or the settings, and see which does better.")
    work = live.workspace
    with st.form("pinning", clear_on_submit=True, border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            suggested = suggested_name(work.source, work.recipe, work.pins)
            st.text_input("Name", key="pin-name", max_chars=MAX_NAME, placeholder=suggested)
            submit_button(
                live, "Pin this model", "pin", "pin-name", partial(_pin, live), type="primary"
            )
        show_refusal(live, "pin")
    with st.container(horizontal=True, gap="xsmall"):
        for pin in work.pins:
            label, unpin = f"Unpin {text.code(pin.name)}", partial(_unpin, live, pin)
            button(live, label, f"unpin-{hash(pin.name)}", unpin, icon=":material/close:")


def _is_current(work: Workspace, pin: Pin) -> bool:
    return pin.source.cache_key == work.source.cache_key and pin.recipe.is_same(work.recipe)


def _pin(live: LiveWorkspace, name: str) -> str | None:
    work = live.workspace
    if not name.strip() and any(_is_current(work, pin) for pin in work.pins):
        return "This model is pinned already."
    name = name.strip() or suggested_name(work.source, work.recipe, work.pins)
    pin = Pin(name, work.source, work.recipe)
    pin.model()  # one that cannot be built is refused here, not on every later page
    live.workspace = edits.with_pin(work, pin, len(work.pins))
    return None


def _unpin(live: LiveWorkspace, pin: Pin) -> None:
    if pin in (pins := live.workspace.pins):
        live.change(pins=tuple(other for other in pins if other != pin))

        def restore() -> None:
            live.workspace = edits.with_pin(live.workspace, pin, pins.index(pin))

        live.visit.offer_undo(f"Unpinned “{pin.name}”.", restore)


def in_comparison(live: LiveWorkspace) -> dict[str, Pin]:
    """The pinned models, and the current one unless it is among them."""
    work = live.workspace
    pins = {pin.name: pin for pin in work.pins}
    if not any(_is_current(work, pin) for pin in work.pins):
        name = f"{CURRENT} (not pinned)" if CURRENT in pins else CURRENT
        pins[name] = Pin(name, work.source, work.recipe)
    return pins
