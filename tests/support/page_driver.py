"""`FrontEnd` for tests that needs no engine or thread, and activates a page's controls by id."""

from contextlib import contextmanager
from unittest import mock

from maxiyatzy.game.senders import LocalSender
from maxiyatzy.pages.core.actions import OpenRoute
from maxiyatzy.pages.core.controls import find_control_action
from maxiyatzy.pages.core.nodes import InputBinding
from maxiyatzy.pages.core.reading_order import ReadingOrder
from maxiyatzy.pages.core.route import Capability, FrontEnd
from maxiyatzy.pages.navigator import Navigator
from maxiyatzy.repository.game_repository import GameRepository
from maxiyatzy.repository.preferences import Preferences
from maxiyatzy.session import GameSession
from maxiyatzy.storage.save_service import SaveService
from maxiyatzy.webapp.browser.executors import InlineExecutor
from tests.support.app_harness import create_clock


class PageDriver(FrontEnd):
    sender = LocalSender.PERSON
    capabilities = ~(
        Capability.UPLOAD_FILE | Capability.INSTALL | Capability.DETECT_SHAKE | Capability.SHOW_SHEET_BESIDE_ENDING
    )

    def __init__(self, session):
        self.session, self.game = session, session.game
        self.navigator = Navigator(session, self)
        self.rejections, self.clipboard = [], ""

    @property
    def page(self):
        for _ in range(2):  # the second update collects the coach results that the first requested
            self.session.update_frame(0, dice_at_rest=True, is_menu_open=True)
        return self.navigator.top_page and self.navigator.top_page.page

    @property
    def route(self):
        return self.navigator.top_page.route

    def open_route(self, route):
        self.navigator.perform_action(OpenRoute(route))

    def press_controls(self, *control_ids):
        for control_id in control_ids:
            action = find_control_action(self.page, control_id)
            assert action is not None, f"{self.page.title!r} has no enabled control {control_id!r}"
            self.navigator.perform_action(action)

    def submit_text(self, text):
        self.navigator.perform_action(self.route.build_submit_action(text))

    def show_rejection(self, reason):
        self.rejections.append(reason)

    def get_input_bindings(self):
        return {"Keys": [InputBinding("Space", "Throw")]}

    def copy_to_clipboard(self, text):
        self.clipboard = text
        return True

    def read_clipboard(self):
        return self.clipboard


def read_page_text(page_driver):
    return " ".join(item.text for line in ReadingOrder(page_driver.page).lines for item in line.items)


@contextmanager
def open_page_driver(directory):
    save_service = SaveService(directory, InlineExecutor())
    session = GameSession(
        GameRepository(save_service, create_clock(2026, 12, 25, 12)),
        Preferences(save_service),
        solver_executor=InlineExecutor(),
    )
    with mock.patch("maxiyatzy.rules.dice_rng.generate_seed", return_value=7):
        yield PageDriver(session)
    save_service.close()
