"""A visitor's own state. It holds only choices; what is computed is in the shared cache."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from lm_core import CorpusError, LanguageModel, Model, SettingsError, Split
from lm_core.analysis.counts import Trial, trial_for
from lm_core.base import Progress, VocabularySizeError
from lm_core.models.ngram import Settings
from pages.ui.text import escape
from pages.workspace import links
from pages.workspace.choices import Sampling, Workspace
from pages.workspace.source import Source, load

QUIET_SECONDS = 0.3  # quicker work shows no progress bar


@dataclass
class LiveWorkspace:
    """The workspace that views draw and controls change: the visitor's own, or a lesson's copy."""

    workspace: Workspace
    name: str = "own"
    tuned: int = -1  # which of several λs the curves show: the one that was moved last
    places: dict[str, str] = field(default_factory=dict)  # each page's open tab or lesson

    def key(self, widget: str) -> str:
        return f"{self.name}-{widget}"

    @property
    def source(self) -> Source:
        return self.workspace.source

    @property
    def settings(self) -> Settings:
        return self.workspace.settings

    @property
    def sampling(self) -> Sampling:
        return self.workspace.sampling

    @property
    def parts(self) -> Split:
        return load(self.workspace.source)

    @property
    def model(self) -> LanguageModel:
        with progress("Counting…") as report:
            return self.workspace.model(report)

    @property
    def ngram_model(self) -> Model:
        """For the views that need counts."""
        with progress("Counting…") as report:
            return self.workspace.ngram_model(report)

    @property
    def has_counts(self) -> bool:
        return self.workspace.other_model is None

    def trial(self, recounting_order: int = 1) -> Trial:
        with progress("Counting…") as report:
            return trial_for(self.ngram_model, self.parts.development, recounting_order, report)

    def change(self, **changes: Any) -> None:
        self.workspace = replace(self.workspace, **changes)

    def change_settings(self, **changes: Any) -> None:
        self.change(settings=self.workspace.settings.changed(**changes))

    def change_sampling(self, **changes: Any) -> None:
        self.change(sampling=replace(self.workspace.sampling, **changes))

    def change_source(self, **changes: Any) -> None:
        self.take(replace(self.workspace, source=replace(self.workspace.source, **changes)))

    def take(self, work: Workspace) -> None:
        """Take on work with another source, but only once that has been read without error."""
        with st.spinner("Reading…", show_time=True):
            load(work.source)
            self.workspace = work


def live() -> LiveWorkspace:
    """The visitor's own workspace, set up from the link on their first request."""
    if "live" not in st.session_state:
        work, problems = links.from_parameters(st.query_params.to_dict())
        own = LiveWorkspace(replace(work, source=Source()))
        own.places[""] = st.query_params.get("view", "")
        try:
            own.take(work)
        except (CorpusError, SettingsError) as error:
            problems.append(f"The link's corpus could not be loaded, so a sample is shown. {error}")
        st.session_state.update(live=own, problems=problems)
    found: LiveWorkspace = st.session_state["live"]
    return found


def report(problem: str) -> None:
    """Show this at the top of the page when it is next drawn."""
    st.session_state.setdefault("problems", []).append(problem)


def guarded(action: Callable[..., object], *arguments: object) -> Callable[[], None]:
    """A callback whose refusal is reported to the visitor."""

    def callback() -> None:
        try:
            action(*arguments)
        except (CorpusError, SettingsError) as error:
            report(str(error))

    return callback


@contextmanager
def refusals_shown(own: LiveWorkspace) -> Iterator[None]:
    """What cannot be drawn says why, in its place."""
    try:
        yield
    except (CorpusError, SettingsError) as error:
        st.error(escape(str(error)), icon=":material/error:")
        if isinstance(error, VocabularySizeError):
            st.button(
                "Use the automatic N", on_click=lambda: own.change_settings(vocab_size="auto")
            )


@contextmanager
def visit(page: str) -> Iterator[LiveWorkspace]:
    """Around one drawing of a page: shows reported problems, and keeps the address up to date."""
    own = live()
    st.session_state["page"] = page
    st.session_state["headline"] = None
    messages = st.container()
    yield own
    for problem in st.session_state.pop("problems", []):
        messages.error(escape(problem), icon=":material/error:")
    parameters = links.to_parameters(own.workspace)
    if own.places.get(page):
        parameters["view"] = own.places[page]
    if parameters != st.query_params.to_dict():
        st.query_params.from_dict(parameters)


@contextmanager
def progress(label: str) -> Iterator[Progress]:
    """A progress bar that appears only if the work turns out to be long."""
    bar, due = None, time.monotonic() + QUIET_SECONDS

    def show(done: float) -> None:
        nonlocal bar, due
        if time.monotonic() > due:
            bar, due = bar or st.empty(), time.monotonic() + 0.1
            bar.progress(done, label)

    try:
        yield show
    finally:
        if bar:
            bar.empty()
