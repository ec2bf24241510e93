"""Registry of the local players. There are no accounts: a person is created when named or on their first move."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from maxiyatzy.entities.people import (
    PeopleById,
    Person,
    find_unused_colour,
    generate_person_id,
    normalize_name,
    resolve_player,
)
from maxiyatzy.repository.player_names import DEFAULT_NAME_TEMPLATE
from maxiyatzy.repository.settings import Settings
from maxiyatzy.rules.game_log import Player
from maxiyatzy.storage import person_operations
from maxiyatzy.storage.save_service import SaveService


class PersonRegistry:
    """Holds the known people. Every change is persisted and reported to `listeners`."""

    def __init__(self, save_service: SaveService) -> None:
        self._save_service = save_service
        self.people_by_id: PeopleById = save_service.initial_contents.people  # replaced on each change, never mutated
        self.listeners: list[Callable[[], object]] = []

    @property
    def active_people(self) -> list[Person]:
        """The people who are neither merged nor deleted, in creation order."""
        return [person for person in self.people_by_id.values() if person.is_active]

    @property
    def default_player(self) -> Player:
        """The first active person, or a player with a default name if there is none."""
        active_players = (person.player for person in self.active_people)
        return next(active_players, None) or self.identify_player(Player(DEFAULT_NAME_TEMPLATE.format(number=1)))

    def find_person(self, player: Player) -> Person | None:
        return self.people_by_id.get(resolve_player(player, self.people_by_id).person)

    def find_person_by_name(self, name: str) -> Person | None:
        """Return the active person whose name matches `name` ignoring case and spacing, or None.

        An exact match takes precedence, because old saves can contain names that differ only in case or spacing.
        """
        matching_people = [
            person for person in self.active_people if normalize_name(person.name) == normalize_name(name)
        ]
        return min(matching_people, key=lambda person: person.name != name, default=None)

    def identify_player(self, player: Player) -> Player:
        """Return `player` with their current name and person id.

        If `player.person` is empty, the person is looked up by name, or else a new id is generated.
        """
        if player.bot:
            return player
        if player.person:
            return resolve_player(player, self.people_by_id)
        if person := self.find_person_by_name(player.name):
            return replace(player, name=person.name, person=person.id)
        return replace(player, person=generate_person_id(player.name, used_ids=self.people_by_id))

    def get_personal_colour(self, player: Player) -> str:
        """Return the dice colour of the person of `player`, or "" for the colour in Settings.

        The result is always "" unless `active_people` has at least two people.
        """
        person = self.find_person(player)
        return person.colour if person and len(self.active_people) > 1 else ""

    def apply_saved_head_start(self, player: Player) -> Player:
        """Return `player` with the head start last saved for that person. Bots are returned unchanged."""
        person = self.find_person(player)
        return replace(player, head_start=person.head_start) if person else player

    def get_preferred_colour(self, player: Player, settings: Settings) -> str:
        return self.get_personal_colour(player) or settings.dice_colour

    def get_dice_colour(self, player: Player, settings: Settings) -> str:
        """Return the dice colour of `player` in a game.

        If `player.person` isn't registered yet, return the colour that `_build_new_person` would assign.
        """
        is_unregistered = player.person and not self.find_person(player)
        return (self._build_new_person(player) if is_unregistered else player).colour or self.get_preferred_colour(
            player, settings
        )

    def get_or_create_person(self, player: Player) -> Person:
        """Return the person for `player`, creating one if necessary."""
        player = self.identify_player(player)
        return self.find_person(player) or self.update_person(self._build_new_person(player))

    def register_players(self, players: Iterable[Player]) -> None:
        """Create a person for each of `players` whose id is unknown. Call it once their game has a move."""
        for player in players:
            if player.person and player.person not in self.people_by_id:
                self.get_or_create_person(player)

    def update_person(self, person: Person, **changed_fields: Any) -> Person:
        person = replace(person, **changed_fields)
        self._save_service.submit_operation(person_operations.SavePersonOperation(person, changed_fields))
        self.replace_people({**self.people_by_id, person.id: person})
        return person

    def merge_person(self, person: Person, target_person: Person, is_across_devices: bool = False) -> None:
        """Merge `person` into `target_person`. The merge takes effect only after the commit.

        It can fail, because another process may have seated both in one game.
        """
        self._save_service.submit_operation(
            person_operations.MergePeopleOperation(person.id, target_person.id, is_across_devices)
        )

    def delete_person(self, person: Person) -> None:
        """Delete `person`. Listeners are notified first, so that no write after the deletion contains the name."""
        alias_ids = (alias.id for alias in self.people_by_id.values() if alias.canonical_id == person.id)
        self.replace_people(
            {**self.people_by_id, **{alias_id: Person(alias_id, canonical_id="", name="") for alias_id in alias_ids}}
        )
        self._save_service.submit_operation(person_operations.DeletePersonOperation(person.id))

    def delete_person_if_unused(self, person_id: str) -> None:
        """Delete `person_id` unless the save file shows that they have played.

        They are removed from memory immediately, so that entering the same name again creates a new person.
        """
        self.replace_people({**self.people_by_id, person_id: Person(person_id, canonical_id="", name="")})
        self._save_service.submit_operation(person_operations.DeleteUnusedPersonOperation(person_id))

    def replace_people(self, people_by_id: PeopleById) -> None:
        if people_by_id is not self.people_by_id and people_by_id != self.people_by_id:
            self.people_by_id = people_by_id
            for listener in self.listeners:
                listener()

    def _build_new_person(self, player: Player) -> Person:
        """Return a new person for `player`, with `player.colour` or else an unused colour.

        If `active_people` and `player.colour` are both empty, as for the first solo player, the colour in Settings
        applies.
        """
        if not self.active_people and not player.colour:
            return Person.from_player(player)
        return replace(Person.from_player(player), colour=player.colour or find_unused_colour(self.active_people))
