"""Pages that enter the date, names and totals of a game that was played on paper."""

from dataclasses import dataclass, replace
from datetime import date, datetime

from maxiyatzy.common import i18n
from maxiyatzy.common.i18n import _
from maxiyatzy.entities.entered_game import MAX_ENTERED_PLAYERS, EnteredGame
from maxiyatzy.entities.people import normalize_name
from maxiyatzy.game.new_game_config import NewGameConfig
from maxiyatzy.game.rejections import RejectionCode
from maxiyatzy.pages.components.text_input import NameInputRoute, PointsInputRoute, TextInputRoute
from maxiyatzy.pages.core.actions import GoBack, OpenRoute, ReplaceRoute, ShowError, bind_effect
from maxiyatzy.pages.core.builders import (
    build_button_group,
    build_heading,
    build_icon_button,
    build_person_buttons,
    build_primary_button,
    build_score_item,
    build_stepper,
    flatten_nodes,
)
from maxiyatzy.pages.core.nodes import Action, Button, ButtonGroup, ControlRole, ListItem, Page, Text
from maxiyatzy.pages.core.route import PageContext, Route
from maxiyatzy.pages.settings.export_import import ExportImportRoute
from maxiyatzy.repository import date_parsing, player_names
from maxiyatzy.rules import ruleset_text
from maxiyatzy.rules.game_log import Player
from maxiyatzy.rules.ruleset import Ruleset
from maxiyatzy.text import player_text, result_text


@dataclass(frozen=True)
class GameEntryRoute(Route):
    """Collects one game, and after saving it is ready for the next."""

    day: date
    rules: Ruleset
    totals_by_name: tuple[tuple[str, int], ...] = ()
    saved_game: EnteredGame | None = None  # the game that was just saved

    def build_page(self, context: PageContext) -> Page:
        date_button = Button("date", OpenRoute(EntryDateRoute(self)), i18n.format_day(self.day))
        saved_text = self.saved_game and _("Saved: {result}").format(
            result=result_text.format_outcome(self.saved_game.standings)
        )
        body = flatten_nodes(
            Text(saved_text, "good", is_bold=True, is_centred=True) if saved_text else None,
            build_button_group(date_button, label=_("Date")),
            self._build_rules_stepper(context),
            build_heading(_("Who played?")),
            map(self._build_total_item, range(len(self.totals_by_name))),
            self._build_name_buttons(context) if len(self.totals_by_name) < MAX_ENTERED_PLAYERS else None,
        )
        save_action = bind_effect(self._save_game) if self.totals_by_name else ShowError(_("A name is missing."))
        footer = build_button_group(
            Button("spreadsheet", OpenRoute(ExportImportRoute()), _("From a spreadsheet")),
            build_primary_button("save", save_action, _("Save")),
        )
        return Page(
            _("Add an old game"), body, footer=(footer,), initial_focus_id="date", width_ems=30, min_height_ems=28
        )

    def with_total(self, name: str, total: int) -> "GameEntryRoute":
        """Return a copy in which the player called `name` has `total`, adding them if necessary."""
        entries = {normalize_name(entry[0]): entry for entry in (*self.totals_by_name, (name, total))}
        return replace(self, totals_by_name=tuple(entries.values()), saved_game=None)

    def _build_rules_stepper(self, context: PageContext) -> ButtonGroup:
        rulesets = list(
            {rules.id: rules for rules in (*ruleset_text.PRESETS.values(), _get_rules(context), self.rules)}.values()
        )
        rules_index = rulesets.index(self.rules)
        return build_stepper(
            player_text.format_ruleset_name(self.rules),
            lambda offset: replace(self, rules=rulesets[(rules_index + offset) % len(rulesets)]),
        )

    def _build_total_item(self, index: int) -> ListItem:
        name, total = self.totals_by_name[index]
        display_name = player_text.format_player_name(name)
        other_entries = self.totals_by_name[:index] + self.totals_by_name[index + 1 :]
        remove_action = ReplaceRoute(replace(self, totals_by_name=other_entries))
        remove_button = build_icon_button(f"remove {index}", remove_action, _("Remove") + f": {display_name}", "close")
        edit_action = OpenRoute(EntryTotalRoute(self, name))
        return build_score_item(f"total {index}", edit_action, display_name, "", total, trailing_button=remove_button)

    def _build_name_buttons(self, context: PageContext) -> ButtonGroup:
        entered_keys = {normalize_name(name) for name, _total in self.totals_by_name}
        other_people = (
            person for person in context.people.active_people if normalize_name(person.name) not in entered_keys
        )
        return build_button_group(
            *build_person_buttons(other_people, lambda person: OpenRoute(EntryTotalRoute(self, person.name)), "+ "),
            Button("add person", OpenRoute(EntryNameRoute(self)), "+ " + _("New name")),
        )

    def _save_game(self, context: PageContext) -> Action:
        names, totals = zip(*self.totals_by_name, strict=True)
        # The time of entry orders the games of one day.
        started_at = datetime.combine(self.day, context.repository.clock().time())
        game = EnteredGame(started_at, self.rules.id, tuple(map(Player, names)), totals)
        context.repository.enter_game(game)
        return ReplaceRoute(replace(self, totals_by_name=(), saved_game=game))


@dataclass(frozen=True)
class EntryDateRoute(TextInputRoute):
    """Prompts for the date of `entry`."""

    entry: GameEntryRoute
    max_length = 30

    def build_page(self, context: PageContext) -> Page:
        key_buttons = (
            Button(f"key {key}", self.build_append_action(key), key, role=ControlRole.KEY) for key in "1234567890-"
        )
        header = self.build_text_field(context, _("Year, month and day, like 2019-12-24"))
        return Page(_("Date"), (self.build_keyboard(key_buttons),), header, initial_focus_id="done")

    def sanitize_text(self, text: str) -> str:
        return player_names.sanitize_text(text).lstrip()

    def submit_text(self, context: PageContext) -> Action:
        try:
            day = date_parsing.parse_date(self.text, context.repository.get_today()).date()
        except ValueError:
            return ShowError(_("Write a day that has been, like 2019-12-24."))
        return GoBack(), ReplaceRoute(replace(self.entry, day=day, saved_game=None))


@dataclass(frozen=True)
class EntryNameRoute(NameInputRoute):
    """Prompts for the name of a player of `entry`, and then for their total."""

    entry: GameEntryRoute

    def submit_name(self, context: PageContext, name: str) -> Action:
        if not name:
            return ShowError(player_text.format_rejection(RejectionCode.NO_NAME))
        return GoBack(), OpenRoute(EntryTotalRoute(self.entry, name))


@dataclass(frozen=True)
class EntryTotalRoute(PointsInputRoute):
    """Prompts for the total of the player of `entry` who is called `name`."""

    entry: GameEntryRoute
    name: str
    max_length = 4

    def build_page(self, context: PageContext) -> Page:
        title = _("What did {name} get?").format(name=player_text.format_player_name(self.name))
        return Page(title, (self.build_keypad(),), self.build_text_field(context), initial_focus_id="done")

    def build_points_action(self, points: int) -> Action:
        return GoBack(), ReplaceRoute(self.entry.with_total(self.name, points))


def open_game_entry(context: PageContext) -> Action:
    return OpenRoute(GameEntryRoute(context.repository.get_today(), _get_rules(context)))


def _get_rules(context: PageContext) -> Ruleset:
    return NewGameConfig.from_settings(context.preferences.current, context.people).rules
