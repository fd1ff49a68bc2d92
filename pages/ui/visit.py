"""A visit is one browser tab's session: its workspace, and the changes that are still to be made.

A click can interrupt a callback at any call to Streamlit, and is then lost. So a callback only
records an intent. The script's body carries the intents out, and starts an interrupted one again.
"""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from lm_core import CorpusError, SettingsError
from pages.server import internals
from pages.server.sessions import Session
from pages.workspace.state import Workspace

MAX_UNDOS = 12
Action = Callable[[], object]  # a string that it returns is announced


class Intent(NamedTuple):
    control: str
    action: Action


class Undo(NamedTuple):
    message: str
    restore: Action
    page: str
    label: str = "Undo"


@dataclass(eq=False)
class Visit(Session):
    workspace: Workspace
    page: str = ""
    is_narrow: bool = False  # as on a phone, where the sidebar is out of sight
    is_printing: bool = False  # while the report is drawn, where controls only state their values
    saved: set[object] = field(default_factory=set)  # the pins and uploads that a saved file holds
    sized: set[str] = field(default_factory=set)  # the models whose download size was asked for
    opening: Workspace | None = None  # saved work that waits for a yes
    opened_files: int = 0  # how many files of saved work it has opened
    unread: Workspace | None = None  # with an upload that other options might read

    # The corpus and the model while a page is drawn, so that no job takes their room meanwhile.
    in_use: dict[str, object] = field(default_factory=dict)
    is_training: bool = False  # from Train until Stop, the end, or another page
    to_play: int = 0  # how many more words Start may write by itself
    is_paused: bool = False  # after Cancel, until the next change or page
    intents: list[Intent] = field(default_factory=list)
    refusals: dict[str, str] = field(default_factory=dict)  # by control, until the next change
    unshown: set[str] = field(default_factory=set)  # those not yet drawn in this run
    problems: list[str] = field(default_factory=list)  # for the top of the page, once
    announcements: list[str] = field(default_factory=list)
    undos: list[Undo] = field(default_factory=list)
    widgets: dict[str, tuple[int, object]] = field(default_factory=dict)
    _applying: threading.Lock = field(default_factory=threading.Lock)

    def widget_key(self, control: str, value: object) -> str:
        """Return the key of a widget that shows this value.

        Where something else has changed the value, the key is new. So a browser that has not yet
        heard of the change cannot undo it by reporting what its old widget holds.
        """
        generation, held = self.widgets.get(control, (0, value))
        if held != value:
            generation += 1
        self.widgets[control] = generation, value
        return f"{control}-{self.id}-{generation}"

    def intend(self, intent: Intent) -> None:
        self.intents.append(intent)

    def report(self, key: str, intent: Intent, value: object) -> None:
        """Queue a widget's new value in place of its earlier one. Text goes ahead of clicks."""
        generation, held = self.widgets.get(intent.control, (-1, None))
        # After an interrupted run, Streamlit takes every widget that it did not reach for changed.
        if value == held or not key.endswith(f"-{self.id}-{generation}"):
            return
        self.widgets[intent.control] = generation, value
        others = [each for each in self.intents if each.control != intent.control]
        self.intents = [intent, *others] if isinstance(value, str) else [*others, intent]

    def cancel(self) -> None:
        """Drop the change that is being made or, if it is the page that takes long, leave it be."""
        if self.intents:
            del self.intents[0]
            self.announcements.append("Cancelled. Nothing has changed.")
        else:
            self.is_paused = True

    def apply_pending(self) -> None:
        """Carry out the intents in turn. One that is refused or interrupted changes nothing."""
        with self._applying:  # after a reload, the old page's last run may not have ended
            if self.intents:
                self.refusals.clear()
                self.is_paused = False
            while self.intents:
                self._carry_out(self.intents[0])
                del self.intents[0]

    def _carry_out(self, intent: Intent) -> None:
        before = self.workspace, self.undos
        try:
            if isinstance(message := intent.action(), str):
                self.announcements.append(message)
        except (CorpusError, SettingsError) as error:
            self.workspace, self.undos = before
            self.refusals[intent.control] = str(error)
        except BaseException as error:
            self.workspace, self.undos = before
            if not internals.is_only_paused(error):  # neither a crash nor Stop may come back
                del self.intents[0]
                self.problems.append("That was not finished, and nothing has changed.")
            raise
        finally:
            self.in_use.clear()

    def offer_undo(self, message: str, restore: Action, label: str = "Undo") -> None:
        self.undos = [*self.undos, Undo(message, restore, self.page, label)][-MAX_UNDOS:]
