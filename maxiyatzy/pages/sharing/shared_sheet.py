"""The score sheet of everyone who has played the same dice, here or on another device."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from maxiyatzy.common.i18n import _
from maxiyatzy.entities.people import normalize_name
from maxiyatzy.entities.results import SharedDice, Standing, rank_totals
from maxiyatzy.game import challenges
from maxiyatzy.game.new_game_config import make_player_distinct
from maxiyatzy.game.view import SeatView
from maxiyatzy.pages.components.sheet_nodes import build_score_sheet
from maxiyatzy.pages.core.builders import build_note, build_stepper, flatten_nodes
from maxiyatzy.pages.core.nodes import Node, Text
from maxiyatzy.pages.core.route import PageContext, Route
from maxiyatzy.rules.game_log import Challenge, Player
from maxiyatzy.rules.seating import MAX_PLAYERS
from maxiyatzy.text import player_text


def list_shared_results(context: PageContext, own_result: Challenge) -> list[Challenge]:
    """Return `own_result` and everyone else's result on its dice, highest total first.

    Other local people are included only if a token has been pasted for the dice. Raises `ResultPendingError` and
    `StorageError`.
    """
    setup = own_result.log.setup
    shared_dice = context.history.get_shared_dice(setup)
    other_results = list(shared_dice.friend_results)
    if other_results or setup.challenge or any(game.log.setup.challenge for game in shared_dice.finished_games):
        other_results += list_local_results(shared_dice, excluded_person_id=setup.players[0].person)
    if setup.challenge and _get_identity(setup.challenge) not in map(_get_identity, other_results):
        other_results.append(setup.challenge)
    return sort_results([own_result, *other_results])


def list_local_results(shared_dice: SharedDice, excluded_person_id: str | None = None) -> list[Challenge]:
    other_games = (game for game in shared_dice.finished_games if game.players[0].person != excluded_person_id)
    return [result for game in other_games if (result := game.shareable_challenge)]


def sort_results(results: Sequence[Challenge]) -> list[Challenge]:
    """Sort `results` by descending total and then by name, so that every device shows the same order."""
    return sorted(results, key=lambda result: (-result.log.state.scorecard.total, _get_player(result).name))


def build_standings(results: Sequence[Challenge]) -> list[Standing]:
    totals = [result.log.state.scorecard.total for result in results]
    return list(map(Standing, map(_get_player, results), totals, rank_totals(totals)))


def build_shared_sheet(
    context: PageContext, results: Sequence[Challenge], page_index: int, get_page_route: Callable[[int], Route]
) -> tuple[Node, ...]:
    """Build the sheet of `results`, `MAX_PLAYERS` columns at a time. `page_index` wraps around."""
    first_index = page_index % -(-len(results) // MAX_PLAYERS) * MAX_PLAYERS
    columns = list(zip(results, build_standings(results), strict=True))[first_index : first_index + MAX_PLAYERS]
    players = [standing.player for _result, standing in columns]
    players_by_index: dict[int, Player] = {}
    # Local people are first, so that they keep their dice colours.
    for index, player in sorted(enumerate(players), key=lambda item: not item[1].person):
        colour = context.game.seats.get_dice_colour(player) if player.person else ""
        players_by_index[index] = make_player_distinct(list(players_by_index.values()), replace(player, colour=colour))
    seats = [
        SeatView(
            players_by_index[index], result.log.state.scorecard, standing.rank, 0, is_final=True, column_index=index
        )
        for index, (result, standing) in enumerate(columns)
    ]
    range_label = f"{first_index + 1}–{first_index + len(columns)}"
    return flatten_nodes(
        build_score_sheet(seats),
        build_stepper(range_label, lambda offset: get_page_route(page_index + offset))
        if len(results) > MAX_PLAYERS
        else None,
        build_assisted_note(results),
    )


def build_assisted_note(results: Sequence[Challenge]) -> Text | None:
    names = [player_text.format_player_name(_get_player(result).name) for result in results if result.was_assisted]
    return build_note(_("Assisted") + ": " + ", ".join(names)) if names else None


def _get_player(result: Challenge) -> Player:
    player = result.log.setup.players[0]
    return player if player.person else Player(challenges.get_sender_name(result))


def _get_identity(result: Challenge) -> tuple[object, ...]:
    log = result.log
    return normalize_name(log.setup.players[0].name), log.state.scorecard.entries
