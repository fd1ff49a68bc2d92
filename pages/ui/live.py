"""Views draw the live workspace and controls change it. Its results are in the shared cache."""

from dataclasses import dataclass, replace
from typing import Any

from lm_core import LanguageModel, Model, Split
from lm_core.models.ngram import Settings
from pages.server import ngrams, store
from pages.ui.visit import Visit
from pages.workspace import links
from pages.workspace.choices import Choice
from pages.workspace.source import Source, load
from pages.workspace.state import Sampling, Workspace
from pages.workspace.trials import Trial, trial_for


@dataclass
class LiveWorkspace:
    visit: Visit

    @property
    def workspace(self) -> Workspace:
        return self.visit.workspace

    @workspace.setter
    def workspace(self, workspace: Workspace) -> None:
        self.visit.workspace = workspace

    def key(self, control: str) -> str:
        return control

    def __getitem__[Value](self, choice: Choice[Value]) -> Value:
        return self.workspace[choice]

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
        parts = self.visit.in_use["parts"] = load(self.workspace.source)
        return parts

    @property
    def model(self) -> LanguageModel:
        model = self.visit.in_use["model"] = store.model(self.workspace.recipe, self.parts.train)
        return model

    @property
    def ngram_model(self) -> Model:
        """Return the n-gram model, whichever kind is in use, for the views that need counts."""
        model = self.visit.in_use["model"] = ngrams.model(self.parts.train, self.settings)
        return model

    @property
    def has_counts(self) -> bool:
        return self.workspace.other_model is None

    def trial(self, recounting_order: int = 1) -> Trial:
        return trial_for(self.ngram_model, self.parts.development, recounting_order)

    def change(self, **changes: Any) -> None:
        self.workspace = self.workspace.changed(**changes)

    def change_settings(self, **changes: Any) -> None:
        self.change(settings=self.settings.changed(**changes))

    def change_sampling(self, **changes: Any) -> None:
        self.change(sampling=replace(self.sampling, **changes))

    def choose[Value](self, choice: Choice[Value], value: Value) -> None:
        self.change(views={**self.workspace.views, choice.key: value})

    def change_source(self, **changes: Any) -> None:
        self.take(self.workspace.changed(source=replace(self.source, **changes)))

    def take(self, workspace: Workspace) -> None:
        """Take on a workspace with another source, once that has been read without error."""
        load(workspace.source)
        self.workspace = workspace


@dataclass
class LessonWorkspace(LiveWorkspace):
    """A lesson applies the visitor's changes to its start. Their workspace keeps only those."""

    lesson: str
    start: Workspace

    @property
    def workspace(self) -> Workspace:
        changes = self.visit.workspace.lessons.get(self.lesson, {})
        return links.with_changes(self.start, changes, [])

    @workspace.setter
    def workspace(self, workspace: Workspace) -> None:
        own = self.visit.workspace
        changes = links.changes(workspace, self.start)
        places = {**own.places, links.LESSONS: self.lesson}
        self.visit.workspace = own.changed(
            lessons={**own.lessons, self.lesson: changes}, places=places
        )

    def key(self, control: str) -> str:
        return f"lesson-{self.lesson}-{control}"
