"""Fixtures that the browser and phone tests share."""

import pytest

from tools.web_driver import launch_chromium


@pytest.fixture
def browser():
    with launch_chromium() as chromium_browser:
        yield chromium_browser
