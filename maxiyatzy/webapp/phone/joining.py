"""Resolves a name typed on a phone to a person, and sends the seat commands for joining and leaving."""

import difflib
from collections.abc import Collection
from typing import NamedTuple

from maxiyatzy.entities.people import normalize_name
from maxiyatzy.game.commands import AddPlayer, Command, RemoveSeat, ReplacePlayer
from maxiyatzy.game.controller import GameController
from maxiyatzy.game.rejections import Rejection, RejectionCode, RejectionReason
from maxiyatzy.game.senders import RemoteSender
from maxiyatzy.repository.player_names import parse_default_name_number, sanitize_name
from maxiyatzy.rules.game_log import Player
from maxiyatzy.rules.legal_moves import RuleViolation
from maxiyatzy.rules.moves import Rejoin, SetSubstitute

_MIN_NAME_SIMILARITY = 0.75  # at or above this ratio, a name may be a misspelling of another


class AmbiguousName(NamedTuple):
    """A typed `name` that may refer to one of `candidates`.

    The candidates in `renamed_if_chosen` have a default name, which `name` would replace.
    """

    name: str
    candidates: list[Player]
    renamed_if_chosen: list[Player]


class JoinService:
    """Adds, resumes and releases seats on behalf of phones, each identified by its person id."""

    def __init__(self, game: GameController) -> None:
        self._game = game
        self._added_seats: set[tuple[str, str]] = set()  # (person id, game start time) of each seat added by a phone

    def resume_seat(self, person_id: str) -> None:
        """Give `person_id` control of their seat again if they have left the game or have a substitute bot."""
        seat = self._game.current_snapshot.find_seat(person_id)
        seating = self._game.state.seating
        if seat is not None and seat in seating.departed_seats:
            self._dispatch_command(Rejoin(seat), person_id)
        if seat is not None and seating.substitute_bots[seat]:
            self._dispatch_command(SetSubstitute(seat), person_id)

    def release_added_seat(self, person_id: str) -> None:
        """Remove the seat that a phone added for `person_id`, unless it has moves.

        Otherwise the game would wait for that seat forever.
        """
        seat = self._game.current_snapshot.find_seat(person_id)
        if seat is not None and (person_id, self._game.saved_game.started_at) in self._added_seats:
            self._dispatch_command(RemoveSeat(seat), person_id)

    def seat_player_by_name(
        self, typed_name: str, person_id: str | None, connected_ids: Collection[str]
    ) -> Player | RejectionReason | AmbiguousName:
        """Seat the player called `typed_name`, unless already seated, and return them.

        Returns a rejection reason on failure, or `AmbiguousName` if the name may be an existing person's and
        `person_id` is None.
        """
        game = self._game
        if not (name := sanitize_name(typed_name)):
            return RejectionCode.NO_NAME
        if game.create_validator(game.current_snapshot).is_bot_name(name):
            return RejectionCode.NAME_USED_BY_BOT
        named_player = game.people.identify_player(Player(name))
        if game.current_snapshot.find_seat(named_player.person) is not None:
            return named_player
        candidates = [
            player for player in self._find_identity_candidates(named_player) if player.person not in connected_ids
        ]
        if candidates and person_id is None:
            return AmbiguousName(
                name,
                candidates,
                [
                    player
                    for player in candidates
                    if parse_default_name_number(player.name) and self._has_player_moved(player)
                ],
            )
        selected_player = (
            next((player for player in candidates if player.person == person_id), None) if person_id else named_player
        )
        if selected_player is None:
            return RuleViolation.SEAT_NOT_ACTIVE
        if (seat := game.current_snapshot.find_seat(selected_player.person)) is not None:
            return (
                self._assign_name(seat, named_player)
                if parse_default_name_number(selected_player.name)
                else selected_player
            )
        if reason := self._dispatch_command(AddPlayer(selected_player), ""):
            return reason
        self._added_seats.add((selected_player.person, game.saved_game.started_at))
        return selected_player

    def _find_identity_candidates(self, named_player: Player) -> list[Player]:
        """Return the unnamed seated players, and the people whose names are similar to a new `named_player`'s."""
        game = self._game
        seated_players = [player for player in game.setup.players if player.person]
        unseated_players = [
            known_person.player
            for known_person in game.people.active_people
            if game.current_snapshot.find_seat(known_person.id) is None
        ]
        unnamed_players = [
            player
            for player in seated_players
            if parse_default_name_number(player.name) and player.person not in game.seats.remote_player_ids
        ]
        if game.people.find_person(named_player):
            return [player for player in unnamed_players if not self._has_player_moved(player)]
        named_players = (
            player for player in (*seated_players, *unseated_players) if not parse_default_name_number(player.name)
        )
        return [
            *unnamed_players,
            *(
                player
                for player in named_players
                if _compute_name_similarity(player.name, named_player.name) >= _MIN_NAME_SIMILARITY
            ),
        ]

    def _has_player_moved(self, player: Player) -> bool:
        seat = self._game.current_snapshot.find_seat(player.person)
        return seat is not None and seat in self._game.log.move_seats

    def _assign_name(self, seat: int, named_player: Player) -> Player | RejectionReason:
        """Replace the unnamed player in `seat` if they have no moves, and otherwise rename them."""
        people = self._game.people
        unnamed_player = self._game.setup.players[seat]
        if not self._has_player_moved(unnamed_player):
            return self._dispatch_command(ReplacePlayer(seat, named_player), unnamed_player.person) or named_player
        return people.update_person(people.get_or_create_person(unnamed_player), name=named_player.name).player

    def _dispatch_command(self, command: Command, person_id: str) -> RejectionReason | None:
        dispatch_result = self._game.dispatch_command(command, RemoteSender(person_id))
        return dispatch_result.reason if isinstance(dispatch_result, Rejection) else None


def _compute_name_similarity(name: str, other_name: str) -> float:
    return difflib.SequenceMatcher(None, normalize_name(name), normalize_name(other_name)).ratio()
