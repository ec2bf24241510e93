"""The New game page and its subpages, which select the rules, the dice and the players."""

from dataclasses import dataclass, replace

from maxiyatzy.coaching import rating
from maxiyatzy.common.i18n import _
from maxiyatzy.entities.notices import StorageError
from maxiyatzy.game import roll_off
from maxiyatzy.game.new_game_config import (
    NewGameConfig,
    find_next_colour,
)
from maxiyatzy.pages.components import bot_avatars
from maxiyatzy.pages.components.game_actions import build_start_action
from maxiyatzy.pages.components.text_input import NameInputRoute, PointsInputRoute
from maxiyatzy.pages.core.actions import GoBack, OpenRoute, ShowError, bind_effect
from maxiyatzy.pages.core.builders import (
    build_button_group,
    build_heading,
    build_icon_button,
    build_note,
    build_person_buttons,
    build_primary_button,
    build_radio_button,
    build_toggle_button,
    flatten_nodes,
)
from maxiyatzy.pages.core.nodes import (
    Action,
    Button,
    ButtonGroup,
    ControlRole,
    DiceExample,
    DiceExampleTable,
    DieIcon,
    Node,
    Page,
    Spacer,
)
from maxiyatzy.pages.core.route import PageContext, Route
from maxiyatzy.pages.learning import progress
from maxiyatzy.pages.people.person import PersonRoute
from maxiyatzy.pages.people.person_editing import set_dice_colour
from maxiyatzy.pages.setup.house_rules import HouseRulesRoute, save_new_game_rules
from maxiyatzy.pages.setup.name_entry import PlayerNamesRoute, load_config, save_config
from maxiyatzy.pages.setup.suspended_games import SuspendedGamesRoute
from maxiyatzy.pages.sharing.code_input import CodeInputRoute
from maxiyatzy.repository.player_names import parse_default_name_number
from maxiyatzy.repository.query_cache import ResultPendingError
from maxiyatzy.repository.settings import COLOUR_NAMES
from maxiyatzy.rules import dice_rng, ruleset_text
from maxiyatzy.rules.game_log import Player
from maxiyatzy.rules.legal_moves import RuleViolation
from maxiyatzy.rules.rows import Dice
from maxiyatzy.rules.ruleset_text import HouseRules
from maxiyatzy.rules.seating import BOT_LEVELS, MAX_PLAYERS
from maxiyatzy.text import bot_text, player_text

_HEAD_START_PRESETS = (0, 20, 40, 60, 80, 100)


@dataclass(frozen=True)
class NewGameRoute(Route):
    """Edits the saved `NewGameConfig` and starts a game with it."""

    def build_page(self, context: PageContext) -> Page:
        config = load_config(context)
        suspended_count = len(context.repository.suspended_games)
        suspended_button = Button(
            "waiting", OpenRoute(SuspendedGamesRoute()), _("Unfinished games") + f" ({suspended_count})"
        )
        body = flatten_nodes(
            build_button_group(suspended_button) if suspended_count else None,
            _build_seating_buttons(context, config),
            (
                node
                for seat_index in range(len(config.seats))
                for node in _build_seat_editor(context, config, seat_index)
            ),
            _build_unseated_person_buttons(context, config),
            _build_head_start_suggestion(context, config) if len(config.seats) > 1 else None,
            build_heading(_("Rules")),
            _build_ruleset_options(context, config),
            build_note(player_text.format_ruleset_summary(config.rules)),
            Spacer(),
        )
        real_dice_toggle_action = bind_effect(save_config, replace(config, real_dice=not config.real_dice))
        footer = build_button_group(
            Button("code", OpenRoute(CodeInputRoute()), _("Friends far away")),
            build_toggle_button("real dice", real_dice_toggle_action, _("Real dice"), config.real_dice),
            build_primary_button("start", bind_effect(_start_configured_game, config), _("Start")),
        )
        return Page(_("New game"), body, footer=(footer,), initial_focus_id="start", width_ems=36, min_height_ems=28)


@dataclass(frozen=True)
class BotNameRoute(NameInputRoute):
    """Prompts for the name of the bot in the seat `seat_index`."""

    config: NewGameConfig
    seat_index: int

    def submit_name(self, context: PageContext, name: str) -> Action:
        named_bot = replace(self.config.seats[self.seat_index], name=name)
        return GoBack(), bind_effect(save_config, self.config.with_seat(self.seat_index, named_bot))


@dataclass(frozen=True)
class HeadStartRoute(PointsInputRoute):
    """Prompts for the points that a seat starts with."""

    config: NewGameConfig
    seat_index: int

    def build_page(self, context: PageContext) -> Page:
        player = self.config.players[self.seat_index]
        preset_buttons = (
            build_radio_button(
                f"number {points}", self.build_points_action(points), str(points), points == player.head_start
            )
            for points in sorted({*_HEAD_START_PRESETS, player.head_start})
        )
        prompt = _("How many points does {name} start with? They help to win, but don’t count for best scores.")
        field_nodes = self.build_text_field(context, prompt.format(name=player_text.format_player_name(player.name)))
        return Page(
            _("Head start"),
            (build_button_group(*preset_buttons), self.build_keypad()),
            field_nodes,
            initial_focus_id="done",
            width_ems=26,
        )

    def build_points_action(self, points: int) -> Action:
        return GoBack(), bind_effect(self._set_head_start, points)

    def _set_head_start(self, context: PageContext, points: int) -> None:
        save_config(context, self.config.with_head_start(self.seat_index, points, context.people))


@dataclass(frozen=True)
class RollOffRoute(Route):
    """Shows the rolls that selected the starting player."""

    config: NewGameConfig
    rolls: tuple[Dice, ...]

    @property
    def reordered_config(self) -> NewGameConfig:
        return self.config.with_starting_player(self.rolls.index(max(self.rolls)))

    def handle_page_open(self, context: PageContext) -> None:
        save_config(context, self.reordered_config)

    def build_page(self, context: PageContext) -> Page:
        winning_roll = max(self.rolls)
        player_names = [player_text.format_player_name(player.name) for player in self.config.players]
        roll_examples = (
            DiceExample(
                name,
                tuple(DieIcon(face, group=int(faces == winning_roll)) for face in faces),
                "",
                f"{name}: " + ", ".join(map(str, faces)),
            )
            for name, faces in zip(player_names, self.rolls, strict=True)
        )
        explanation = build_note(_("The highest die opens. Those who share it throw again."))
        footer = build_button_group(
            build_primary_button("start", bind_effect(_start_configured_game, self.reordered_config), _("Start"))
        )
        title = _("{name} opens!").format(name=player_names[self.rolls.index(winning_roll)])
        return Page(
            title, (DiceExampleTable(tuple(roll_examples)), explanation), footer=(footer,), initial_focus_id="start"
        )


def _build_head_start_suggestion(context: PageContext, config: NewGameConfig) -> ButtonGroup | None:
    """Build a button that sets the head starts in `config` from the players' ratings.

    Returns None if none would change. Bots get no head start, since their level already sets their strength.
    """
    try:
        rating_histories = [progress.get_rating_history(context, seat, config.rules) for seat in config.seats]
    except (ResultPendingError, StorageError):
        return None
    fair_head_starts = rating.compute_head_starts(
        {seat_index: history[-1] for seat_index, history in enumerate(rating_histories) if history}
    )
    head_starts = {
        seat_index: points for seat_index, points in fair_head_starts.items() if not config.seats[seat_index].bot
    }
    if not any(head_starts.values()) or all(
        config.seats[seat_index].head_start == points for seat_index, points in head_starts.items()
    ):
        return None
    head_start_texts = (
        f"{player_text.format_player_name(config.seats[seat_index].name)} +{points}"
        for seat_index, points in head_starts.items()
        if points
    )
    apply_button = Button(
        "even out", bind_effect(_apply_head_starts, config, tuple(head_starts.items())), _("Make it fair")
    )
    return build_button_group(
        apply_button, label=_("By the ratings: {head_starts}").format(head_starts=", ".join(head_start_texts))
    )


def _apply_head_starts(context: PageContext, config: NewGameConfig, head_starts: tuple[tuple[int, int], ...]) -> None:
    for seat_index, points in head_starts:
        config = config.with_head_start(seat_index, points, context.people)
    save_config(context, config)


def _start_roll_off(_context: PageContext, config: NewGameConfig) -> Action:
    return OpenRoute(RollOffRoute(config, roll_off.simulate_roll_off(dice_rng.generate_seed(), len(config.seats))))


def _build_ruleset_options(context: PageContext, config: NewGameConfig) -> ButtonGroup:
    """Build buttons for the presets, the most recent house rules and the house rules editor."""
    ruleset_choices = [
        (name, player_text.format_ruleset_name(rules), rules) for name, rules in ruleset_text.PRESETS.items()
    ]
    if ruleset_text.is_canonical_text(saved_rules_id := context.preferences.current.house_rules):
        ruleset_choices.append(("own", _("Your rules"), ruleset_text.parse_ruleset(saved_rules_id)))
    return build_button_group(
        *(
            build_radio_button(f"rules {name}", bind_effect(save_new_game_rules, rules), label, rules == config.rules)
            for name, label, rules in ruleset_choices
        ),
        Button("house rules", OpenRoute(HouseRulesRoute(HouseRules.from_ruleset(config.rules))), _("House rules…")),
    )


def _build_seat_editor(context: PageContext, config: NewGameConfig, seat_index: int) -> tuple[Node, ...]:
    configured_player = config.seats[seat_index]
    player = config.players[seat_index]
    colour = player.colour or configured_player.colour or context.game.seats.get_dice_colour(player)
    player_name = player_text.format_player_name(player.name)
    name_route: Route = PersonRoute(configured_player, "edit")
    if configured_player.bot:
        name_route = BotNameRoute(config, seat_index, text=configured_player.name)
    elif parse_default_name_number(configured_player.name):
        name_route = PlayerNamesRoute(seat_index)
    colour_action = bind_effect(_cycle_dice_colour, config, seat_index, colour)
    colour_name = COLOUR_NAMES[colour]()
    buttons = [
        Button(
            f"colour {seat_index}",
            colour_action,
            colour_name,
            role=ControlRole.STEP,
            colour=colour,
            is_icon_only=True,
            flex_grow=0,
        ),
        Button(
            f"name {seat_index}",
            OpenRoute(name_route),
            player_name,
            avatar=bot_avatars.AVATAR_BY_LEVEL.get(configured_player.bot),
            label_width_ems=5,
            flex_grow=9,
        ),
    ]
    if configured_player.bot:
        next_level_action = bind_effect(
            save_config,
            config.with_seat(
                seat_index,
                replace(
                    configured_player, bot=BOT_LEVELS[(BOT_LEVELS.index(configured_player.bot) + 1) % len(BOT_LEVELS)]
                ),
            ),
        )
        level_label, level_labels = (
            player_text.format_bot_level(configured_player.bot),
            tuple(map(player_text.format_bot_level, BOT_LEVELS)),
        )
        buttons.append(
            Button(
                f"kind {seat_index}",
                next_level_action,
                level_label,
                role=ControlRole.STEP,
                sizing_labels=level_labels,
                wraps_below=True,
            )
        )
    if len(config.seats) > 1:
        head_start_label = (
            f"{_('Head start')} {configured_player.head_start}" if configured_player.head_start else _("Head start")
        )
        head_start_action = OpenRoute(HeadStartRoute(config, seat_index))
        buttons.append(
            Button(
                f"head start {seat_index}",
                head_start_action,
                head_start_label,
                is_on=bool(configured_player.head_start),
                wraps_below=True,
            )
        )
        move_up_action, remove_action = (
            bind_effect(save_config, config.with_seat_moved_up(seat_index)),
            bind_effect(save_config, config.with_seat_removed(seat_index)),
        )
        buttons.append(
            build_icon_button(f"up {seat_index}", move_up_action, _("Move {name} up").format(name=player_name), "up")
        )
        buttons.append(
            build_icon_button(
                f"remove {seat_index}", remove_action, _("Remove {name}").format(name=player_name), "close"
            )
        )
    return flatten_nodes(
        build_button_group(*buttons, spoken_label=player_name),
        build_note(bot_text.format_bot_description(configured_player.bot)) if configured_player.bot else None,
    )


def _build_seating_buttons(context: PageContext, config: NewGameConfig) -> ButtonGroup:
    """Build the buttons that add players and draw lots. They stand above the seats, so that they never move."""
    # Until a game has been finished, an unnamed seat has no records that a name could wrongly take over.
    unnamed_seat_indices = (
        seat_index
        for seat_index, seat in enumerate(config.seats)
        if parse_default_name_number(seat.name) and not context.session.achievements.unlocked
    )
    full_error = ShowError(player_text.format_rejection(RuleViolation.NO_FREE_SEAT))
    has_free_seat = len(config.seats) < MAX_PLAYERS
    add_person_action = OpenRoute(PlayerNamesRoute(next(unnamed_seat_indices, None))) if has_free_seat else full_error
    add_bot_action = bind_effect(_add_player, Player("", bot=BOT_LEVELS[0])) if has_free_seat else full_error
    lots_action = bind_effect(_start_roll_off, config) if len(config.seats) > 1 else ShowError(_("Add a player first."))
    return build_button_group(
        Button("add person", add_person_action, _("+ People")),
        Button("add bot", add_bot_action, _("+ Bot")),
        Button("lots", lots_action, _("Draw lots")),
    )


def _build_unseated_person_buttons(context: PageContext, config: NewGameConfig) -> ButtonGroup | None:
    seated_ids = {seat.person for seat in config.seats}
    unseated_people = [person for person in context.people.active_people if person.id not in seated_ids]
    buttons = build_person_buttons(unseated_people, lambda person: bind_effect(_add_player, person.player), "+ ")
    return build_button_group(*buttons) if buttons and len(config.seats) < MAX_PLAYERS else None


def _add_player(context: PageContext, player: Player) -> None:
    save_config(context, load_config(context).with_added_seat(player))


def _cycle_dice_colour(context: PageContext, config: NewGameConfig, seat_index: int, current_colour: str) -> None:
    configured_player = config.seats[seat_index]
    next_colour = find_next_colour(current_colour, config.players[:seat_index] + config.players[seat_index + 1 :])
    if configured_player.bot:
        save_config(context, config.with_seat(seat_index, replace(configured_player, colour=next_colour)))
        return
    # Store every human, since each now needs their own colour.
    for human_player in (player for player in config.seats if not player.bot):
        context.people.get_or_create_person(human_player)
    set_dice_colour(context, configured_player, next_colour)


def _start_configured_game(_context: PageContext, config: NewGameConfig) -> Action:
    return build_start_action(config.build_setup(dice_rng.generate_seed()))
