import shutil

import pytest

from tests.support.browser_tab import WEB_BUILD_DIRECTORY, BrowserTab
from tools.web_driver import serve_directory


@pytest.fixture
def web_server(tmp_path):
    """Yield an HTTP server for the web build, at a URL path with a space and a non-ASCII character."""
    assert WEB_BUILD_DIRECTORY.exists(), "build it first: python -m tools.build web"
    shutil.copytree(WEB_BUILD_DIRECTORY, tmp_path / "site" / "pelit ä")
    (tmp_path / "site" / "blank.html").write_text("")
    with serve_directory(tmp_path / "site") as server:
        server.app_url = f"{server.origin}/pelit%20%C3%A4/"
        yield server


@pytest.fixture
def open_tab(browser, web_server):
    """Yield a function that creates a `BrowserTab` in a new browser context.

    Teardown fails on any page error or cross-origin request.
    """
    tabs = []

    def create_tab(viewport_size=(390, 844), **context_options):
        viewport = {"width": viewport_size[0], "height": viewport_size[1]}
        default_options = {"locale": "en-GB", "reduced_motion": "reduce", "service_workers": "block"}
        tabs.append(BrowserTab(browser.new_context(viewport=viewport, **default_options | context_options), web_server))
        return tabs[-1]

    yield create_tab
    for tab in tabs:
        assert tab.errors == []
        assert [url for url in tab.requests if not url.removeprefix("blob:").startswith(web_server.origin)] == []
