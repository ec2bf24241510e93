"""Actions that start or resume a game and return to the play screen."""

from maxiyatzy.entities.raw_game import AnyGame
from maxiyatzy.pages.core.actions import CloseAll, bind_effect
from maxiyatzy.pages.core.nodes import Action
from maxiyatzy.pages.core.route import PageContext
from maxiyatzy.rules.game_log import GameSetup


def build_start_action(setup: GameSetup) -> Action:
    return bind_effect(_start_game, setup), CloseAll()


def build_resume_action(game: AnyGame) -> Action:
    return bind_effect(_resume_game, game), CloseAll()


def _start_game(context: PageContext, setup: GameSetup) -> None:
    context.game.lifecycle.start_game(setup)


def _resume_game(context: PageContext, game: AnyGame) -> None:
    context.game.lifecycle.resume_game(game)
