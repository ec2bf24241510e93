"""People: their names, their ids, and the resolution of renames, merges and deletions."""

import hashlib
import itertools
import re
import unicodedata
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field, replace

from maxiyatzy.rules.game_log import DICE_COLOURS, Player

GUEST_NAME = "Guest"  # replaces a deleted person's name; stored in English and translated for display
FIRST_DEFAULT_NAME = "Player 1"


@dataclass(frozen=True)
class Person:
    """A named human player with preferences and records."""

    id: str
    canonical_id: str  # equal to `id`, or the id of the merge target, or empty if deleted
    name: str
    colour: str = ""  # empty means the colour in Settings
    hints: str = ""  # empty means the hint mode in Settings
    head_start: int = 0  # applies to multiplayer games
    name_revision: int = field(default=0, compare=False)  # the number of renames, by which an import finds the latest

    @classmethod
    def from_player(cls, player: Player) -> "Person":
        return cls(player.person, player.person, player.name)

    @property
    def player(self) -> Player:
        return Player(self.name, person=self.id)

    @property
    def is_active(self) -> bool:
        return self.canonical_id == self.id


PeopleById = Mapping[str, Person]  # includes merged and deleted people


def normalize_name(name: str) -> str:
    """Return a comparison key for `name` that ignores case and whitespace."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def is_default_name(name: str) -> bool:
    """Return whether `name` is a generated name such as "Player 1", which is never used to match people."""
    return bool(re.fullmatch(r"Player [0-9]+", name))


def generate_person_id(name: str, used_ids: Container[str] = ()) -> str:
    """Return a person id that is not in `used_ids`.

    It is derived from `name`, so that two processes, or a save and its backup, generate the same id.
    """
    hash_inputs = (
        f"{normalize_name(name)}/{attempt_index}".encode(errors="replace") for attempt_index in itertools.count()
    )
    candidate_ids = (hashlib.sha256(hash_input).hexdigest()[:12] for hash_input in hash_inputs)
    return next(person_id for person_id in candidate_ids if person_id not in used_ids)


def find_unused_colour(people: Iterable[Person]) -> str:
    """Return the first dice colour that no active person in `people` has, or "" if there is none."""
    used_colours = {person.colour or DICE_COLOURS[0] for person in people if person.is_active}
    return next((colour for colour in DICE_COLOURS if colour not in used_colours), "")


def resolve_player(player: Player, people_by_id: PeopleById) -> Player:
    """Return `player` with their current name and id, or as a guest if they were deleted."""
    person = people_by_id.get(player.person)
    if person is None:
        return player
    if not person.canonical_id:
        return _convert_to_guest(player)
    person = people_by_id.get(person.canonical_id, person)
    return replace(player, name=person.name, person=person.canonical_id)


def resolve_players(players: tuple[Player, ...], people_by_id: PeopleById) -> tuple[Player, ...]:
    """Return `players` with their current names and ids from `people_by_id`.

    If a merge has made two players the same person, the later one becomes a guest.
    """
    resolved_players: list[Player] = []
    for player in (resolve_player(stored_player, people_by_id) for stored_player in players):
        is_duplicate = player.person and any(player.person == earlier.person for earlier in resolved_players)
        resolved_players.append(_convert_to_guest(player) if is_duplicate else player)
    return tuple(resolved_players)


def _convert_to_guest(player: Player) -> Player:
    return replace(player, name=GUEST_NAME, person="")
