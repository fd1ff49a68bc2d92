import importlib.util
import os

import pytest

from tests.browser.screen import Screen
from tests.serving import chromium, chromium_path


@pytest.fixture(scope="package")
def browser():
    if not (chromium_path() and importlib.util.find_spec("playwright")):
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("browser tests need Chromium on PATH and the dev extra's Playwright")
    from playwright.sync_api import expect

    expect.set_options(timeout=20_000)
    with chromium() as launched:
        yield launched


@pytest.fixture
def expect(browser):
    from playwright.sync_api import expect

    return expect


@pytest.fixture
def new_screen(browser, server):
    """Each call is a fresh browser profile. None may ask anything of another host."""
    screens = []

    def make(url=server.url, **options):
        screens.append(Screen(browser, url, **options))
        return screens[-1]

    yield make
    for screen in screens:
        screen.context.close()
        own = (screen.url, "data:", "blob:", "about:")
        assert [url for url in screen.requests if not url.startswith(own)] == []


@pytest.fixture
def screen(new_screen):
    return new_screen()
