"""A panel shows the job that a page waits for, with a button that cancels it."""

import time

import streamlit as st

from lm_core.base.formatting import counted
from pages.server.internals import Container
from pages.server.waiting import Status
from pages.ui.visit import Visit

QUIET_SECONDS = 0.3  # quicker work shows nothing


class JobPanel:
    """A panel shows progress during one run. Drawing also lets the next click interrupt the run."""

    def __init__(self, visit: Visit, place: Container, name: str = "page") -> None:
        self.visit, self.place, self.name = visit, place, name
        self.note = ""  # for a page that is blank meanwhile
        self.bar: Container | None = None
        self.shown, self.due = 0, time.monotonic() + QUIET_SECONDS

    def __call__(self, status: Status | None) -> None:
        if status is None:
            if self.bar:
                self.place.empty()
            self.bar = None
        elif time.monotonic() > self.due:
            waiting = (
                f": waiting for {counted(status.ahead, 'earlier job')}" if status.ahead else ""
            )
            (self.bar or self._open()).progress(status.done, f"{status.label}{waiting}…")

    def _open(self) -> Container:
        self.shown += 1
        key, outer = f"{self.name}-{self.shown}", self.place.container()
        if self.note:
            outer.info(self.note)
        with outer.container(horizontal=True, vertical_alignment="center", key=f"job-{key}"):
            self.bar = st.empty()
            st.button("Cancel", f"cancel-{key}", on_click=self.visit.cancel)
        return self.bar
