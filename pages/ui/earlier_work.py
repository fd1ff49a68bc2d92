"""When another workspace replaces the one on screen, the earlier work stays within reach."""

from functools import partial

from pages.server import sessions
from pages.ui.live import LiveWorkspace
from pages.workspace import links
from pages.workspace.choices import Reach, all_choices
from pages.workspace.source import title_of
from pages.workspace.state import Workspace


def _worth(work: Workspace) -> tuple[bool, bool, bool]:
    """Say whether the workspace holds uploads, pins and typed text, in that order."""
    typed = links.link_to(work, links.LESSONS).typed or any(
        isinstance(value, str) and all_choices()[key].reach == Reach.SAVED
        for key, value in work.views.items()
    )
    return bool(work.materials), bool(work.pins), bool(typed)


def of_browser(browser: str, own: LiveWorkspace) -> list[Workspace]:
    """Return the work of this browser's other tabs and earlier addresses, uploads first."""
    found: list[Workspace] = []
    for visit in sessions.of_browser(browser):
        if any(_worth(visit.workspace)) and visit.workspace not in (own.workspace, *found):
            found.append(visit.workspace)
    return sorted(found, key=_worth, reverse=True)


def replace_whole(own: LiveWorkspace, work: Workspace) -> None:
    before = own.workspace
    own.take(work)
    if any(_worth(before)) and before != work:
        message = f"That took the place of your work on {title_of(before.source)}."
        own.visit.offer_undo(message, partial(replace_whole, own, before))
