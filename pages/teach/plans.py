"""A teacher gets the manual's plans for a class, and the address for its students."""

import re
import sys

import streamlit as st

from lm_core.base import APP_FOLDER
from pages.server import addresses
from pages.ui import tabs
from pages.ui.invitation import invite_button
from pages.ui.live import LiveWorkspace

MANUAL = APP_FOLDER / "docs" / "teaching.md"


def invite() -> None:
    st.subheader("Invite your students", anchor=False)
    if addresses.to_invite():
        st.write("Students need only a browser, and each has work of their own.")
        invite_button("content", key="invite-here")
        return
    st.write(
        "Only this computer can connect now. To let in students on your network, stop "
        "LM Explorer and start it with this line. Their address and its QR code then appear here."
    )
    is_installed = APP_FOLDER.name == "_app"
    command = "lm-explorer" if is_installed else f"{_checkout_python()} -m pages.ui.launcher"
    st.code(f"{command} --host 0.0.0.0", language=None, wrap_lines=True)


def _checkout_python() -> str:
    return r".venv\Scripts\python" if sys.platform == "win32" else ".venv/bin/python"


def read_plans() -> dict[str, str]:
    """Return each section of the manual that has a table of minutes, by title."""
    _, *parts = re.split(r"^## (.+)\n", MANUAL.read_text(encoding="utf-8"), flags=re.MULTILINE)
    sections = zip(parts[::2], parts[1::2], strict=True)
    return {title: body for title, body in sections if "| Minute |" in body}


def plan(live: LiveWorkspace) -> None:
    plans = read_plans()
    titles = {"-".join(re.findall(r"\w+", title.lower())): title for title in plans}
    tabs.place(live, "teach", list(titles))
    body = plans[titles[tabs.choose_view(live, "teach", "Plan", titles)]]
    # The manual's other pages are not served, and its addresses start at the dashboard's root.
    body = re.sub(r"\[([^]]+)]\(\w+\.md[^)]*\)", r"\1", body)
    st.container(key="plan").markdown(re.sub(r"(\w[\w ›]*?),? `/([^`]*)`", r"[\1](./\2)", body))
    st.caption("Each link opens in a new tab, so this plan stays at hand.")
