"""Sets up games played on a friend's dice."""

from collections.abc import Container, Iterable
from dataclasses import replace
from datetime import date

from maxiyatzy.entities.people import normalize_name
from maxiyatzy.entities.raw_game import AnyGame
from maxiyatzy.entities.saved_game import SavedGame
from maxiyatzy.game import daily
from maxiyatzy.repository.person_registry import PersonRegistry
from maxiyatzy.repository.player_names import parse_default_name_number, sanitize_name
from maxiyatzy.repository.settings import Settings
from maxiyatzy.rules.game_log import DICE_COLOURS, Challenge, GameSetup, Player

RIVAL_SEAT = 1  # index of the challenge sender's scorecard column


def build_challenge_setup(
    challenge: Challenge, player: Player, today: date, settings: Settings, people: PersonRegistry
) -> GameSetup:
    """Return the setup of a game of `player` on the dice of `challenge`. Unplayed dice give no rival."""
    rival_setup = challenge.log.setup
    player = replace(player, colour=people.get_dice_colour(player, settings))  # colours the player's column
    setup = GameSetup(
        rival_setup.rules, (player,), rival_setup.seed, challenge=challenge if challenge.log.moves else None
    )
    return daily.classify_known_seed(setup, today)


def would_restart_game(game: SavedGame, challenge: Challenge | None) -> bool:
    """Return whether starting `challenge` on the dice of the unfinished `game` would abandon that game.

    Starting resumes only a daily game, or a game against the same challenge.
    """
    setup = game.log.setup
    return not setup.day and (setup.challenge is None or setup.challenge != challenge)


def find_started_challenge_game(requested_setup: GameSetup, games: Iterable[AnyGame]) -> SavedGame | None:
    """Return the unfinished game in `games` with the player and challenge of `requested_setup`.

    Returns None if there is none.
    """
    if not requested_setup.challenge:
        return None
    return next(
        (
            game
            for game in daily.iter_games_in_progress(requested_setup, games)
            if game.log.setup.challenge == requested_setup.challenge
        ),
        None,
    )


def get_sender_name(challenge: Challenge) -> str:
    """Return the name of the sender of `challenge`.

    A default name gives an empty string, because the recipient may have the same name.
    """
    sender_name = sanitize_name(challenge.log.setup.players[0].name)
    return "" if parse_default_name_number(sender_name) else sender_name


def anonymize_challenge(game: SavedGame, deleted_names: Container[str]) -> SavedGame:
    """Return `game` with its challenge anonymized if the sender's name is in `deleted_names`."""
    challenge = game.log.setup.challenge
    if challenge is None or challenge.log.setup.players[0].name not in deleted_names:
        return game
    return replace(game, log=replace(game.log, setup=replace(game.log.setup, challenge=challenge.anonymized)))


def build_rival_player(challenge: Challenge, local_player: Player) -> Player:
    """Return the challenge's sender as a player whose name and colour differ from those of `local_player`."""
    rival_name = get_sender_name(challenge)
    rival_colour = next(rival_colour for rival_colour in DICE_COLOURS if rival_colour != local_player.colour)
    return Player("" if normalize_name(rival_name) == normalize_name(local_player.name) else rival_name, rival_colour)
