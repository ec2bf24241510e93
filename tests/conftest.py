import ctypes.util
import os
import shutil
import sys

import pytest
from hypothesis import settings

from maxiyatzy.coaching import coach_service, puzzles
from maxiyatzy.common import i18n
from maxiyatzy.desktop.ui.screen.game_screen import GameScreen
from maxiyatzy.pages.core.route import FrontEnd
from maxiyatzy.repository.preferences import Preferences
from maxiyatzy.session import GameSession
from maxiyatzy.storage import database
from maxiyatzy.storage.save_service import SaveService
from maxiyatzy.webapp.phone import addresses
from tests.support.app_harness import AppHarness, FakeVoice, create_repository
from tests.support.page_driver import open_page_driver
from tests.support.simulated_device import FakeClock, SimulatedDevice
from tests.support.virtual_desktop import VirtualDesktop

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """Sort `items` so that the window tests run first.

    They are the slowest, and starting one last would leave the other workers idle.
    """
    items.sort(key=lambda item: item.path.parent.name != "window")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Report a skipped test as failed if `MAXIYATZY_NO_SKIPS` is set.

    CI has every dependency, so a skip there hides a defect.
    """
    report = yield
    if report.skipped and os.environ.get("MAXIYATZY_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"skips are not allowed here: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def _english_language(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "en")
    i18n.set_language("en")


@pytest.fixture(autouse=True)
def _loopback_adapter_only(monkeypatch):
    """Restrict the phone server to the loopback interface, so that no test listens on a real network."""
    monkeypatch.setattr(addresses, "list_local_adapters", lambda: [addresses.NetworkAdapter("loopback", "127.0.0.1")])


@pytest.fixture(autouse=True)
def _sqlite_sync_disabled(request, monkeypatch):
    """Disable SQLite's fsync, which matters only on power loss. Subprocesses still sync."""
    if not any(map(request.node.get_closest_marker, ("slow", "waits_for_the_disk"))):
        monkeypatch.setattr(database, "SYNCHRONOUS_MODE", "OFF")


@pytest.fixture(autouse=True)
def fake_voices(monkeypatch):
    """Replace `SpeechOutput` with `FakeVoice` and return the list of created instances.

    This prevents a fuzzed F2 key press from activating a real screen reader.
    """
    created_voices = []
    monkeypatch.setattr(
        "maxiyatzy.desktop.ui.screen.speech_controller.SpeechOutput",
        lambda: created_voices.append(FakeVoice()) or created_voices[-1],
    )
    return created_voices


@pytest.fixture
def open_save_service(tmp_path):
    """Yield a function that opens a `SaveService` on `tmp_path`. Each call simulates an application launch."""
    open_services = []

    def open_service(directory=tmp_path):
        open_services.append(SaveService(directory))
        return open_services[-1]

    yield open_service
    for save_service in open_services:
        save_service.close()


@pytest.fixture
def session(open_save_service):
    """Yield a `GameSession` with preferences and a coach service, but no UI."""
    save_service = open_save_service()
    game_session = GameSession(create_repository(save_service), Preferences(save_service))
    yield game_session
    game_session.close_session()


def _cache_solver_task(task):
    """Return a wrapper that memoizes the deterministic `task(solver, argument)` by `argument`.

    Many tests use the same day or game.
    """
    results_by_argument = {}

    def get_cached_result(solver, argument):
        if argument not in results_by_argument:
            results_by_argument[argument] = task(solver, argument)
        return results_by_argument[argument]

    return get_cached_result


_CACHED_DAILY_PUZZLES = _cache_solver_task(puzzles.generate_daily_puzzles)
_CACHED_REVIEW = _cache_solver_task(coach_service.review_game)


@pytest.fixture
def start_app(open_save_service, monkeypatch):
    """Yield a function that starts the headless application and returns its `AppHarness`."""
    monkeypatch.setattr(puzzles, "generate_daily_puzzles", _CACHED_DAILY_PUZZLES)
    monkeypatch.setattr(coach_service, "review_game", _CACHED_REVIEW)
    harnesses = []

    def create_harness(*directory_arguments, **harness_options):
        harnesses.append(AppHarness(open_save_service(*directory_arguments), **harness_options))
        return harnesses[-1]

    yield create_harness
    for harness in harnesses:
        harness.headless_app.close_app()


@pytest.fixture(autouse=True)
def export_directories(tmp_path_factory, monkeypatch):
    """Export to temporary directories without a dialog, so that fuzzed input stays out of the user's files."""
    home_directory = tmp_path_factory.mktemp("home")
    directories = [home_directory / name for name in ("Documents", "Downloads")]
    for front_end in (FrontEnd, GameScreen):
        monkeypatch.setattr(front_end, "get_export_directories", lambda _self: directories)
    monkeypatch.setattr("maxiyatzy.desktop.ui.screen.game_screen.is_file_dialog_available", lambda: False)
    return directories


@pytest.fixture
def create_device(tmp_path):
    """Return a function that creates a `SimulatedDevice` in the directory `tmp_path / name`.

    All devices share one `FakeClock`.
    """
    clock = FakeClock()
    return lambda name: SimulatedDevice(tmp_path / name, clock)


@pytest.fixture
def computer_device(create_device):
    return create_device("computer")


@pytest.fixture
def phone_device(create_device):
    return create_device("phone")


@pytest.fixture
def page_driver(tmp_path):
    with open_page_driver(tmp_path) as driver:
        yield driver


@pytest.fixture(scope="session")
def desktop():
    """Yield a private X server with a window manager, so that tests never use the user's display."""
    if sys.platform != "linux":
        pytest.skip("the window tests need Xvfb, on Linux")
    required_programs = (
        "Xvfb",
        "openbox",
        "xdotool",
        "wmctrl",
        "xwininfo",
        "xprop",
        "xrandr",
        "xrdb",
        "xset",
        "xev",
        "setxkbmap",
    )
    if missing_programs := [program for program in required_programs if not shutil.which(program)]:
        pytest.skip(f"the window tests need {', '.join(missing_programs)}")
    if not ctypes.util.find_library("GLX_mesa"):
        pytest.skip("the window tests need Mesa's OpenGL")
    desktop = VirtualDesktop()
    yield desktop
    desktop.close()
