"""Scripted navigation that opens every page through a `PageDriver`."""

from dataclasses import replace

from maxiyatzy.game.commands import RequestHint, ScoreRow, ThrowDice
from maxiyatzy.pages.core.actions import CloseAll, GoBack
from maxiyatzy.pages.gameplay.ending import EndingRoute
from maxiyatzy.pages.gameplay.score_entry import ManualScoreRoute, SavedRollsRoute
from maxiyatzy.pages.gameplay.score_sheet import ScoreSheetRoute
from maxiyatzy.pages.learning.exercises import CompareMoveRoute
from maxiyatzy.pages.main_menu import MainMenuRoute
from maxiyatzy.pages.settings.import_page import ImportRoute
from maxiyatzy.pages.settings.save_dialogs import build_restore_dialog
from maxiyatzy.pages.sharing.challenge import SenderNameRoute
from maxiyatzy.pages.sharing.received_challenge import ChallengeOfferRoute
from maxiyatzy.rules import challenge_token
from maxiyatzy.rules.game_log import Challenge
from maxiyatzy.webapp.phone.host import PhoneHost
from maxiyatzy.webapp.phone.invitation import InvitationRoute
from tests.support.app_harness import (
    build_daily_setup_for,
    build_setup,
    commit_and_finish_throw,
    finish_game,
    play_turns,
    type_faces,
)
from tests.support.random_games import generate_random_game
from tests.support.save_files import SAVE_FIXTURES_DIRECTORY


def visit_all_pages(page_driver):
    """Open each page in turn, yielding its name while it is the top page."""
    for visit_section in (
        _visit_solo_game_pages,
        _visit_multiplayer_pages,
        _visit_real_dice_pages,
        _visit_menu_pages,
        _visit_person_pages,
        _visit_import_pages,
    ):
        yield from visit_section(page_driver)
        page_driver.navigator.perform_action(CloseAll())


def _visit_solo_game_pages(page_driver):
    page_driver.game.lifecycle.start_game(build_daily_setup_for("Åsa"))
    finish_game(page_driver.game)
    page_driver.open_route(EndingRoute())
    yield "ending of a daily game"
    page_driver.press_controls("daily")
    yield "today"
    page_driver.press_controls("calendar")
    yield "calendar"
    page_driver.game.lifecycle.start_game(build_setup("Åsa", rules="yatzy"))
    finish_game(page_driver.game)
    page_driver.open_route(EndingRoute())
    yield "ending alone"
    page_driver.press_controls("review")
    yield "review"
    page_driver.press_controls("steps", "next")
    yield "every move"
    page_driver.navigator.perform_action(GoBack())
    page_driver.press_controls("decision 0", "die 1")
    yield "trying again"
    page_driver.press_controls("answer")
    yield "the answer"
    page_driver.open_route(EndingRoute())
    page_driver.press_controls("challenge", "copy")
    yield "sharing a challenge"
    page_driver.open_route(MainMenuRoute())
    page_driver.press_controls("new game", "code", "key a", "done")
    yield "code"
    sent_challenge = page_driver.game.saved_game.shareable_challenge
    reply_challenge = Challenge(generate_random_game(sent_challenge.log.setup.rules, 1, "Cy"))
    page_driver.clipboard = challenge_token.encode_challenge(reply_challenge)
    page_driver.press_controls("paste")
    yield "a pasted reply"
    page_driver.navigator.perform_action(GoBack())
    page_driver.press_controls("send dice")
    yield "sending new dice"
    page_driver.open_route(SenderNameRoute(sent_challenge))
    yield "name of a sender"
    page_driver.open_route(
        ChallengeOfferRoute(replace(sent_challenge.log.setup, challenge=sent_challenge), (reply_challenge,))
    )
    yield "offer of a challenge"
    page_driver.press_controls("start")
    finish_game(page_driver.game)
    page_driver.open_route(EndingRoute())
    yield "ending of a challenge"


def _visit_multiplayer_pages(page_driver):
    for seed in (2, 3):
        page_driver.game.lifecycle.start_game(build_setup("Åsa", "Bo", "easy", rules="short", seed=seed))
        finish_game(page_driver.game)
    page_driver.open_route(EndingRoute())
    yield "ending together"
    page_driver.press_controls("share", "copy")
    yield "sharing the sheet"
    page_driver.open_route(EndingRoute())
    page_driver.press_controls("again")
    page_driver.game.dispatch_command(ThrowDice())
    commit_and_finish_throw(page_driver.game)
    page_driver.navigator.dispatch_command(RequestHint(), page_driver.game.displayed_snapshot)
    yield "price of a hint"
    page_driver.press_controls("confirm")
    assert page_driver.page
    state = page_driver.game.state
    page_driver.open_route(CompareMoveRoute(state, page_driver.session.coach.request_advice(state).result()))
    page_driver.press_controls("row ones")
    yield "why not mine"


def _visit_real_dice_pages(page_driver):
    game = page_driver.game
    game.lifecycle.start_game(build_setup("Åsa", "Bo", seed=4, real_dice=True))
    play_turns(game, 2)
    page_driver.open_route(ManualScoreRoute(game.displayed_snapshot, 0, "castle", roll_count=3))
    page_driver.press_controls("rolls 2")
    yield "giving points"
    page_driver.press_controls("number 27")
    type_faces(game, "123456")
    page_driver.navigator.dispatch_command(ScoreRow("chance"), game.current_snapshot)
    yield "rolls used"
    page_driver.press_controls("number 2")
    page_driver.open_route(SavedRollsRoute(game.current_snapshot, 0, "rolls"))
    yield "saved rolls"
    page_driver.press_controls("number 1")
    page_driver.open_route(ScoreSheetRoute())
    page_driver.press_controls("cell 1 ones")
    yield "correction"
    page_driver.press_controls("number 6")
    yield "sheet"
    page_driver.open_route(MainMenuRoute())
    page_driver.press_controls("end")
    yield "ending the game early"
    page_driver.press_controls("cancel")


def _visit_menu_pages(page_driver):
    page_driver.open_route(MainMenuRoute())
    yield "menu"
    tabs_by_entry = {
        "settings": ("game", "display", "device"),
        "records": ("league", "best", "past"),
    }
    for menu_entry_id, tab_names in tabs_by_entry.items():
        page_driver.open_route(MainMenuRoute())
        page_driver.press_controls(menu_entry_id)
        for tab_name in tab_names:
            page_driver.press_controls(f"tab {tab_name}")
            yield f"{menu_entry_id} {tab_name}"
    page_driver.press_controls("past 0")
    yield "past game"
    page_driver.open_route(MainMenuRoute())
    page_driver.press_controls("learn")
    yield "learn"
    page_driver.press_controls("help")
    for chapter_index in range(8):
        yield f"help {chapter_index + 1}"
        page_driver.press_controls("next")
    control_ids_by_page = {
        "old game": ("records", "old game", "person Bo", "key 9", "done"),
        "date of an old game": ("records", "old game", "date"),
        "name in an old game": ("records", "old game", "add person"),
        "total in an old game": ("records", "old game", "person Bo"),
        "unfinished games": ("new game", "waiting"),
        "export and import": ("settings", "tab device", "transfer"),
        "erasing": ("settings", "tab device", "erase"),
        "new game": ("new game", "add bot"),
        "head start": ("new game", "head start 1", "key 4"),
        "lots": ("new game", "lots"),
        "house rules": ("new game", "house rules", "tab scoring", "next order", "next order"),
        "fixed points": ("new game", "house rules", "sheet dk", "tab rows", "points full_straight", "key 4"),
        "house rules with jokers": ("new game", "house rules", "sheet de", "tab scoring"),
        "ready-made sheets": ("new game", "house rules", "sheet yacht"),
        "name of a newcomer": ("new game", "add person", "key c", "key y"),
        "name of a bot": ("new game", "name 1"),
    }
    yield from _visit_from_menu(page_driver, control_ids_by_page)
    page_driver.open_route(build_restore_dialog("FOLDER"))
    yield "backup"
    page_driver.open_route(InvitationRoute(PhoneHost(page_driver.session)))
    yield "firewall"


def _visit_person_pages(page_driver):
    control_ids_by_page = {
        "players": ("players",),
        "name of a joiner": ("players", "add person"),
        "person": ("players", "name 0"),
        "person statistics": ("players", "name 0", "tab statistics"),
        "person feats": ("players", "name 0", "tab feats"),
        "person editing": ("players", "name 0", "tab edit"),
        "renaming": ("players", "name 0", "tab edit", "rename"),
        "merging": ("players", "name 0", "tab edit", "merge", "person Bo"),
        "removing": ("players", "name 0", "tab edit", "remove"),
    }
    yield from _visit_from_menu(page_driver, control_ids_by_page)


def _visit_import_pages(page_driver):
    page_driver.open_route(ImportRoute(SAVE_FIXTURES_DIRECTORY / "format-8.db"))
    yield "import question"
    page_driver.press_controls("someone else")
    yield "import summary"


def _visit_from_menu(page_driver, control_ids_by_page):
    for page_name, control_ids in control_ids_by_page.items():
        page_driver.open_route(MainMenuRoute())
        page_driver.press_controls(*control_ids)
        yield page_name
