"""A page is a folder of `pages` that has a `PAGE` in its `__init__.py` and a script, `page.py`."""

import importlib
import pkgutil
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import pages


class Page(NamedTuple):
    title: str
    url_path: str  # in links and saved work, so it stays when the page is renamed
    position: int = 100  # in the navigation
    section: str = ""  # the menu that holds it, if it is not in plain view
    is_listed: bool = True
    has_sidebar: bool = True
    has_settings: bool = True  # whether the sidebar has the visitor's model


@cache
def page_folders() -> list[ModuleType]:
    found = (each.name for each in pkgutil.iter_modules(pages.__path__, "pages.") if each.ispkg)
    folders = [each for each in map(importlib.import_module, found) if hasattr(each, "PAGE")]
    return sorted(folders, key=lambda folder: folder.PAGE.position)


def all_pages() -> dict[Path, Page]:
    """Return each page by its script, in the order of the navigation."""
    return {Path(folder.__path__[0], "page.py"): folder.PAGE for folder in page_folders()}


def script_of(url_path: str) -> Path:
    return next(script for script, page in all_pages().items() if page.url_path == url_path)
