"""Builds setups from command-line options and for rematches."""

from dataclasses import dataclass
from datetime import date

from maxiyatzy.game import challenges, daily
from maxiyatzy.game.new_game_config import NewGameConfig
from maxiyatzy.repository.person_registry import PersonRegistry
from maxiyatzy.repository.settings import Settings
from maxiyatzy.rules import dice_rng
from maxiyatzy.rules.catalog import DEFAULT_RULES
from maxiyatzy.rules.game_log import Challenge, GameLog, GameSetup, Player
from maxiyatzy.rules.ruleset import Ruleset


@dataclass(frozen=True)
class LaunchOptions:
    """The game options from the command line. The defaults give a solo game with the default rules."""

    seed: int | None = None
    rules: Ruleset | None = None
    players: tuple[Player, ...] = ()
    real_dice: bool = False
    challenge: Challenge | None = None  # determines everything except the player
    daily: date | bool = False  # likewise determines the rules and seed; True means today
    head_starts: tuple[tuple[int, int], ...] = ()  # (player index, points)

    @property
    def requests_new_game(self) -> bool:
        """Whether the options replace a game in progress. A seed alone doesn't."""
        return bool(self.rules or self.players or self.real_dice or self.challenge or self.daily)

    def build_setup(self, settings: Settings, people: PersonRegistry, today: date) -> GameSetup:
        seated_players = tuple(map(people.identify_player, self.players)) or (
            NewGameConfig.from_settings(settings, people).get_solo_player(people),
        )
        if self.challenge:
            return challenges.build_challenge_setup(
                self.challenge, NewGameConfig(seats=seated_players).get_solo_player(people), today, settings, people
            )
        if self.daily:
            day = self.daily if isinstance(self.daily, date) else today
            return daily.build_daily_setup(day, NewGameConfig(seats=seated_players).get_solo_player(people))
        config = NewGameConfig(self.rules or DEFAULT_RULES, seated_players, self.real_dice).apply_personal_preferences(
            settings, people
        )
        for seat_index, head_start in self.head_starts:
            config = config.with_head_start(seat_index, head_start, people)
        return (
            config.build_setup(dice_rng.generate_seed())
            if self.seed is None
            else daily.classify_known_seed(config.build_setup(self.seed), today)
        )


def build_rematch_setup(log: GameLog) -> GameSetup:
    """Return the setup of `log` with a new seed, without its departed seats, and with the next player starting."""
    setup, seating = log.setup, log.state.seating
    seats = [seat for seat in seating.list_seats_from(seating.opening_position + 1) if seat < len(setup.players)]
    remaining_players = tuple(
        setup.players[seat]
        for seat in seats
        if seat not in seating.departed_seats and (setup.players[seat].person or setup.players[seat].bot)
    )
    players = remaining_players or tuple(setup.players[seat] for seat in seats)
    return NewGameConfig(setup.rules, players, setup.real_dice).build_setup(dice_rng.generate_seed())
