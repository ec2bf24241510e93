"""Who sits in the active game's seats, and which of them play from another device."""

from collections.abc import Iterable
from dataclasses import replace

from maxiyatzy.game import challenges, events, new_game_config
from maxiyatzy.game.commands import AddPlayer, ReplacePlayer
from maxiyatzy.game.lifecycle import GameLifecycle
from maxiyatzy.game.new_game_config import NewGameConfig
from maxiyatzy.game.transitions import Transition
from maxiyatzy.repository.game_repository import GameRepository, was_last_person_deleted
from maxiyatzy.repository.preferences import Preferences
from maxiyatzy.rules.game_log import GameLog, Player


class SeatManager:
    """Seats new players, and keeps the active game consistent with renames, merges and deletions of people."""

    def __init__(self, lifecycle: GameLifecycle, repository: GameRepository, preferences: Preferences) -> None:
        self._lifecycle = lifecycle
        self._queue = lifecycle.queue
        self._repository = repository
        self._people = repository.people
        self._preferences = preferences
        self.remote_player_ids: frozenset[str] = frozenset()  # people who send their commands from a remote device
        self._known_people_by_id = self._people.people_by_id
        self._game_handles_by_provisional_id: dict[str, object] = {}  # people who were created by joining a game
        self._people.listeners.append(self._handle_people_changed)

    def set_remote_players(self, person_ids: Iterable[str]) -> None:
        self.remote_player_ids = frozenset(person_ids)

    def reclaim_seat(self, person_id: str) -> None:
        self.remote_player_ids -= {person_id}
        self._queue.publish_event(events.SeatReclaimed(person_id))

    def get_dice_colour(self, player: Player) -> str:
        return self._people.get_dice_colour(player, self._preferences.current)

    def seat_player(self, command: AddPlayer | ReplacePlayer) -> GameLog:
        """Return the active game's log with `command.player` seated. A person who is new is marked as provisional."""
        game = self._queue.current_snapshot.saved_game
        people, players = self._people, game.players
        if command.player.person and not people.find_person(command.player):
            self._game_handles_by_provisional_id[command.player.person] = game.slot.handle
        colour = people.get_personal_colour(command.player)
        new_player = replace(people.apply_saved_head_start(command.player), colour=colour)
        if isinstance(command, ReplacePlayer):
            earlier_players, later_players = players[: command.seat], players[command.seat + 1 :]
            new_player = new_game_config.make_player_distinct(earlier_players + later_players, new_player)
            return game.log.with_players(
                (*earlier_players, new_player, *later_players) if len(players) > 1 else (command.player,)
            )
        if len(players) == 1:  # a solo player has no colour or head start yet
            players = (replace(people.apply_saved_head_start(players[0]), colour=self.get_dice_colour(players[0])),)
        new_player = new_game_config.make_player_distinct(players, new_player)
        return game.log.with_players(players).with_joined_player(new_player)

    def delete_unseated_provisional_people(self) -> None:
        """Delete the people who were created by joining this game and whose seat has been replaced or removed."""
        snapshot = self._queue.current_snapshot
        for person_id, game_handle in list(self._game_handles_by_provisional_id.items()):
            if snapshot.find_seat(person_id) is None:
                del self._game_handles_by_provisional_id[person_id]
                if game_handle is snapshot.saved_game.slot.handle:
                    self._people.delete_person_if_unused(person_id)

    def _handle_people_changed(self) -> None:
        people_by_id = self._people.people_by_id
        erased_person_ids = self._known_people_by_id.keys() - people_by_id.keys()  # by `EraseAllOperation`
        deleted_names = {
            person.name
            for person in self._known_people_by_id.values()
            if person.id in people_by_id and not people_by_id[person.id].canonical_id
        }
        self._known_people_by_id = people_by_id
        settings = self._preferences.current
        has_lineup = settings.lineup and not erased_person_ids
        serialized_config = str(NewGameConfig.from_settings(settings, self._people)) if has_lineup else ""
        if serialized_config != settings.lineup:
            self._preferences.update_settings(lineup=serialized_config)
        snapshot = self._queue.current_snapshot
        old_game = snapshot.saved_game
        new_game = challenges.anonymize_challenge(old_game.with_current_identities(people_by_id), deleted_names - {""})
        if any(player.person in erased_person_ids for player in old_game.players):
            self._lifecycle.start_default_game()
        elif was_last_person_deleted(old_game, new_game):
            self._repository.delete_unfinished_game(old_game)
            self._lifecycle.start_default_game()
        elif new_game is not old_game:
            self._queue.queue_transition(Transition(replace(snapshot, saved_game=new_game), [events.SeatsChanged()]))
