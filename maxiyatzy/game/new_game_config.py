"""The rule set and seats that the New game page edits and persists."""

import itertools
import json
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace

from maxiyatzy.entities.people import generate_person_id, normalize_name
from maxiyatzy.repository.person_registry import PersonRegistry
from maxiyatzy.repository.player_names import BOT_NAMES, DEFAULT_NAME_TEMPLATE, sanitize_name
from maxiyatzy.repository.settings import Settings
from maxiyatzy.rules import ruleset_text
from maxiyatzy.rules.catalog import DEFAULT_RULES
from maxiyatzy.rules.game_log import DICE_COLOURS, GameSetup, Player
from maxiyatzy.rules.ruleset import Ruleset
from maxiyatzy.rules.seating import BOT_LEVELS, MAX_HEAD_START, MAX_NAME_LENGTH, MAX_PLAYERS


@dataclass(frozen=True)
class NewGameConfig:
    """The rule set, seats and dice type of a game being configured."""

    rules: Ruleset = DEFAULT_RULES
    seats: tuple[Player, ...] = ()  # bots may be unnamed, and colours may be duplicated
    real_dice: bool = False

    @classmethod
    def from_settings(cls, settings: Settings, people: PersonRegistry) -> "NewGameConfig":
        """Parse the config stored in `settings`, with current identities. An invalid value gives a solo game."""
        config = _parse_config(settings.lineup)
        seated_players: list[Player] = []
        for seat_index, stored_player in enumerate(config.seats):
            player = people.identify_player(
                stored_player if stored_player.name or stored_player.bot else _build_numbered_player(seat_index + 1)
            )
            if player.bot or (
                player.person and all(player.person != other_player.person for other_player in seated_players)
            ):
                seated_players.append(player)
        return replace(config, seats=tuple(seated_players) or (people.default_player,)).apply_personal_preferences(
            settings, people
        )

    def __str__(self) -> str:
        return json.dumps([self.rules.id, list(map(astuple, self.seats)), self.real_dice])

    def build_setup(self, seed: int) -> GameSetup:
        return GameSetup(self.rules, self.players, seed, real_dice=self.real_dice)

    @property
    def players(self) -> tuple[Player, ...]:
        """The seats with unique names and colours. Humans take priority, and a solo player has no colour."""
        players_by_seat: dict[int, Player] = {}
        for seat_index, player in sorted(
            enumerate(self.seats),
            key=lambda seat_and_player: (bool(seat_and_player[1].bot), not seat_and_player[1].name),
        ):
            players_by_seat[seat_index] = make_player_distinct(list(players_by_seat.values()), player)
        players = tuple(players_by_seat[seat_index] for seat_index in range(len(self.seats)))
        return players if len(players) > 1 else (replace(players[0], colour="", head_start=0),)

    def get_solo_player(self, people: PersonRegistry) -> Player:
        """Return the first human, who is the player in solo games, without a colour or head start."""
        return replace(
            next((player for player in self.seats if not player.bot), people.default_player), colour="", head_start=0
        )

    def apply_personal_preferences(self, settings: Settings, people: PersonRegistry) -> "NewGameConfig":
        """Return a copy with each human's saved colour and head start, from `people` and `settings`."""

        def personalize_player(player: Player) -> Player:
            return replace(people.apply_saved_head_start(player), colour=people.get_preferred_colour(player, settings))

        return replace(self, seats=tuple(player if player.bot else personalize_player(player) for player in self.seats))

    def with_head_start(self, seat_index: int, points: int, people: PersonRegistry) -> "NewGameConfig":
        """Return a copy with the head start of `seat_index` set to `points`.

        A human's head start is also persisted in `people`.
        """
        player = self.seats[seat_index]
        if not player.bot:
            people.register_players(self.players)  # creates all players now, preserving their order and colours
            people.update_person(people.get_or_create_person(player), head_start=points)
        return self.with_seat(seat_index, replace(player, head_start=points))

    def with_starting_player(self, seat_index: int) -> "NewGameConfig":
        """Return a copy with the seats rotated so that `seat_index` plays first."""
        return replace(self, seats=self.seats[seat_index:] + self.seats[:seat_index])

    def with_seat(self, seat_index: int, player: Player) -> "NewGameConfig":
        return replace(self, seats=(*self.seats[:seat_index], player, *self.seats[seat_index + 1 :]))

    def with_added_seat(self, player: Player) -> "NewGameConfig":
        return replace(self, seats=(*self.seats, player))

    def with_seat_removed(self, seat_index: int) -> "NewGameConfig":
        return replace(self, seats=self.seats[:seat_index] + self.seats[seat_index + 1 :])

    def with_seat_moved_up(self, seat_index: int) -> "NewGameConfig":
        """Return a copy with the seat at `seat_index` moved one index lower. Index 0 wraps to the end."""
        seats = list(self.seats)
        seats.insert(seat_index - 1 if seat_index else len(seats), seats.pop(seat_index))
        return replace(self, seats=tuple(seats))


def make_player_distinct(other_players: Sequence[Player], new_player: Player) -> Player:
    """Return `new_player` with a colour, and for a bot also a name, that none of `other_players` has."""
    candidate_colours = (new_player.colour, *DICE_COLOURS)
    colour = next(
        (
            candidate_colour
            for candidate_colour in candidate_colours
            if candidate_colour and all(candidate_colour != other_player.colour for other_player in other_players)
        ),
        DICE_COLOURS[0],
    )
    if not new_player.bot:
        return replace(new_player, colour=colour)
    base_name = new_player.name or BOT_NAMES[new_player.bot]
    numbered_names = (f"{base_name[: MAX_NAME_LENGTH - 2].rstrip()} {number}" for number in itertools.count(2))
    used_names = {normalize_name(other_player.name) for other_player in other_players}
    name = next(name for name in itertools.chain([base_name], numbered_names) if normalize_name(name) not in used_names)
    return replace(new_player, name=name, colour=colour)


def create_default_named_player(other_players: Sequence[Player]) -> Player:
    """Return a player with a default name that none of `other_players` has."""
    player_numbers = (*range(len(other_players) + 1, MAX_PLAYERS + 1), *range(1, MAX_PLAYERS + 1))
    default_names = (DEFAULT_NAME_TEMPLATE.format(number=number) for number in player_numbers)
    return Player(
        next(name for name in default_names if all(name != other_player.name for other_player in other_players))
    )


def find_next_colour(current_colour: str, other_players: Sequence[Player] = ()) -> str:
    """Return the first colour after `current_colour` that none of `other_players` has."""
    start_index = DICE_COLOURS.index(current_colour) + 1
    rotated_colours = DICE_COLOURS[start_index:] + DICE_COLOURS[:start_index]
    return next(
        colour for colour in rotated_colours if all(other_player.colour != colour for other_player in other_players)
    )


def _parse_config(config_json: str) -> NewGameConfig:
    try:
        ruleset_id, seat_records, *extra_fields = json.loads(config_json)
        players = tuple(_parse_seat(*seat) for seat in seat_records)
        config = NewGameConfig(ruleset_text.parse_ruleset(ruleset_id), players, extra_fields == [True])
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError, OverflowError):
        return NewGameConfig()
    is_valid = all(seat.colour in ("", *DICE_COLOURS) and seat.bot in ("", *BOT_LEVELS) for seat in config.seats)
    is_valid = is_valid and all(0 <= seat.head_start <= MAX_HEAD_START for seat in config.seats)
    return config if is_valid and len(config.seats) <= MAX_PLAYERS else NewGameConfig()


def _parse_seat(
    name: str, colour: object = "", bot_level: object = "", person_id: object = "", head_start: int = 0
) -> Player:
    return Player(sanitize_name(name), str(colour), str(bot_level), str(person_id), int(head_start))


def _build_numbered_player(player_number: int) -> Player:
    """Return the default-named player for `player_number`.

    Its person id is derived from that name, so it resolves to the same person after a rename.
    """
    name = DEFAULT_NAME_TEMPLATE.format(number=player_number)
    return Player(name, person=generate_person_id(name))
