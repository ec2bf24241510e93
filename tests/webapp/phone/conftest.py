import pytest

from tests.support.app_harness import build_setup
from tests.support.chromium_phone import start_hosting
from tests.support.websocket_phone import WebSocketPhone


@pytest.fixture
def harness(start_app):
    """Return an `AppHarness` with a two-player game (Åsa and Bo) and a running phone server."""
    harness = start_app(fps=10)
    harness.start_game(build_setup("Åsa", "Bo", seed=987654321012))
    start_hosting(harness)
    return harness


@pytest.fixture
def connect_phone(harness):
    phones = []

    def create_phone(**options):
        phones.append(WebSocketPhone(harness, **options))
        return phones[-1]

    yield create_phone
    harness.phone_host.close_server()
    for phone in phones:
        phone.close_connection()
