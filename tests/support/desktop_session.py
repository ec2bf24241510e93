"""A synchronous desktop session, for preparing saves and for comparing the browser app with."""

from maxiyatzy.game.launch_options import LaunchOptions
from maxiyatzy.repository.game_repository import GameRepository
from maxiyatzy.repository.preferences import Preferences
from maxiyatzy.rules import challenge_token
from maxiyatzy.rules.game_log import Player
from maxiyatzy.session import GameSession
from maxiyatzy.storage.save_service import SaveService
from maxiyatzy.webapp.browser.executors import InlineExecutor
from tests.support.app_harness import build_setup, finish_game

DEFAULT_PLAYER = Player("Åsa")


def create_desktop_session(directory, rules="maxi", players=(DEFAULT_PLAYER,), real_dice=False, **settings):
    save_service = SaveService(directory, InlineExecutor())
    preferences = Preferences(save_service)
    preferences.update_settings(**settings)
    return GameSession(
        GameRepository(save_service),
        preferences,
        LaunchOptions(7, build_setup("Åsa", rules=rules).rules, players, real_dice),
        InlineExecutor(),
    )


def create_challenge_token(directory):
    """Return the token of a finished game with the short rules, which Åsa has played."""
    game = create_desktop_session(directory, "short").game
    finish_game(game)
    return challenge_token.encode_challenge(game.saved_game.shareable_challenge)
