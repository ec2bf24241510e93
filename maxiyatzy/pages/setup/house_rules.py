"""The house rules editor, which customizes a named rule set."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from maxiyatzy.common.i18n import _, ngettext
from maxiyatzy.game.new_game_config import NewGameConfig
from maxiyatzy.pages.components.text_input import PointsInputRoute
from maxiyatzy.pages.core.actions import GoBack, OpenRoute, ReplaceRoute, ScrollTo, ShowError, bind_effect
from maxiyatzy.pages.core.builders import (
    build_action_stepper,
    build_button_group,
    build_note,
    build_primary_button,
    build_stepper,
    build_tabs,
    build_toggle_button,
    flatten_nodes,
)
from maxiyatzy.pages.core.nodes import Action, Button, ButtonGroup, ControlRole, ListItem, Node, Page, Spacer, Text
from maxiyatzy.pages.core.route import PageContext, Route
from maxiyatzy.rules import ruleset_text
from maxiyatzy.rules.errors import MalformedError
from maxiyatzy.rules.ruleset import JokerMode, RowOrder, Ruleset
from maxiyatzy.rules.ruleset_text import HouseRules
from maxiyatzy.text import player_text

_BONUS_PRESETS = (0, 25, 35, 50, 100)
_JOKER_BONUS_PRESETS = (0, 50, 100)
_BONUS_THRESHOLD_PRESETS = (42, 63, 75, 84)


@dataclass(frozen=True)
class HouseRulesRoute(Route):
    """Edits house rules. Each change is saved immediately and updates the summary below the options."""

    house_rules: HouseRules
    tab: str = "sheets"

    def build_page(self, context: PageContext) -> Page:
        house_rules = self.house_rules
        tab_labels = {"sheets": _("Ready-made"), "scoring": _("Rules"), "rows": _("Rows")}
        if house_rules.joker_mode:  # jokers need the complete scorecard
            del tab_labels["rows"]
        tab_builders = {
            "sheets": self._build_sheet_items,
            "scoring": self._build_rule_options,
            "rows": self._build_row_options,
        }
        summary_nodes = (
            Text(player_text.format_ruleset_name(house_rules.build_ruleset()), "ink", is_bold=True),
            build_note(player_text.format_ruleset_summary(house_rules.build_ruleset())),
            Spacer(0.3),
        )
        return Page(
            _("House rules"),
            (*tab_builders[self.tab](), Spacer(0.3), *summary_nodes),
            (build_tabs(tab_labels, self.tab, lambda tab: replace(self, tab=tab)),),
            (build_button_group(build_primary_button("done", GoBack(), _("Done"))),),
            initial_focus_id="done",
            width_ems=31,
            min_height_ems=30,
        )

    def _build_rule_options(self) -> tuple[Node, ...]:
        bonus_steppers = flatten_nodes(
            self._build_number_stepper("bonus", _("Bonus"), _BONUS_PRESETS),
            self._build_number_stepper("bonus_threshold", _("Sum to earn it"), _BONUS_THRESHOLD_PRESETS)
            if self.house_rules.bonus
            else None,
        )
        if self.house_rules.joker_mode:
            return *bonus_steppers, *self._build_joker_options()
        order_labels = {order: player_text.format_order_name(order) for order in RowOrder}
        return (
            *bonus_steppers,
            self._build_option_stepper("order", _("Row order"), order_labels),
            build_button_group(self._build_option_toggle("saves_rolls", _("Saved rolls"))),
            build_button_group(self._build_option_toggle("allows_same_face_groups", _("Four alike are two pairs"))),
        )

    def _build_row_options(self) -> tuple[Node, ...]:
        house_rules = self.house_rules
        fixed_score_buttons = (
            Button(
                f"points {row_id}",
                OpenRoute(FixedPointsRoute(house_rules, row_id)),
                f"{player_text.format_row_name(row_id, house_rules.base_ruleset)} {points}",
            )
            for row_id, points in house_rules.effective_fixed_scores.items()
        )
        unfixed_row_ids = [
            row_id
            for row_id in _list_fixed_score_candidates(house_rules)
            if row_id not in house_rules.effective_fixed_scores
        ]
        add_button = (
            Button("add points", OpenRoute(FixedPointsRoute(house_rules, unfixed_row_ids[0])), _("+ Row"))
            if unfixed_row_ids
            else None
        )
        return flatten_nodes(
            build_button_group(
                *(self._build_row_toggle(row.id) for row in house_rules.base_ruleset.rows if not row.is_upper),
                label=_("Lower rows on the card"),
            ),
            build_button_group(*fixed_score_buttons, add_button, label=_("Fixed points"))
            if _list_fixed_score_candidates(house_rules)
            else None,
        )

    def _build_joker_options(self) -> tuple[Node, ...]:
        labels_by_joker_mode = {
            JokerMode.FORCED: _("Its own row first"),
            JokerMode.FREE: _("Any row"),
            JokerMode.OFF: _("No jokers"),
        }
        return (
            self._build_option_stepper("joker_mode", _("The joker"), labels_by_joker_mode),
            self._build_number_stepper("joker_bonus", player_text.format_joker_bonus_name(), _JOKER_BONUS_PRESETS),
        )

    def _build_sheet_items(self) -> tuple[Node, ...]:
        names = {"dk": _("Danish"), "se": _("Swedish"), "de": _("German"), "nl": _("Dutch"), "yacht": _("Yacht")}
        items = []
        for sheet_id, rules in ruleset_text.REGIONAL_RULESETS.items():
            detail = f"{player_text.format_dice_count(rules)} · " + ngettext(
                "{count} row", "{count} rows", len(rules.rows)
            )
            is_selected = rules == self.house_rules.build_ruleset()
            items.append(
                ListItem(
                    f"sheet {sheet_id}",
                    self._build_change_action(HouseRules.from_ruleset(rules)),
                    f"{names[sheet_id]}, {detail}",
                    role=ControlRole.CHOICE,
                    is_on=is_selected,
                    name=names[sheet_id],
                    detail=detail,
                    result_mark="right" if is_selected else "untried",
                )
            )
        return tuple(items)

    def _build_change_action(self, house_rules: HouseRules) -> Action:
        return bind_effect(_apply_house_rules, HouseRulesRoute(house_rules, self.tab))

    def _build_field_action(self, field_name: str, field_value: Any) -> Action:
        return self._build_change_action(replace(self.house_rules, **{field_name: field_value}))

    def _build_number_stepper(self, field_name: str, title: str, presets: Iterable[int]) -> ButtonGroup:
        """Build a stepper through `presets` and the current value of `field_name`."""
        numbers = sorted({*presets, getattr(self.house_rules, field_name)})
        return self._build_option_stepper(field_name, title, {number: str(number or _("Off")) for number in numbers})

    def _build_option_stepper(self, field_name: str, title: str, labels_by_value: Mapping[Any, str]) -> ButtonGroup:
        """Build a stepper that cycles `field_name` through the keys of `labels_by_value`."""
        values, current_value = list(labels_by_value), getattr(self.house_rules, field_name)
        index = values.index(current_value)
        return build_action_stepper(
            f"{title}: {labels_by_value[current_value]}",
            lambda offset: self._build_field_action(field_name, values[(index + offset) % len(values)]),
            field_name,
        )

    def _build_option_toggle(self, field_name: str, label: str) -> Button:
        is_on = getattr(self.house_rules, field_name)
        return build_toggle_button(field_name, self._build_field_action(field_name, not is_on), label, is_on)

    def _build_row_toggle(self, row_id: str) -> Button:
        house_rules = self.house_rules
        toggle_action = self._build_field_action("excluded_rows", house_rules.excluded_rows ^ {row_id})
        row_name = player_text.format_row_name(row_id, house_rules.base_ruleset)
        return Button(
            f"row {row_id}",
            toggle_action,
            row_name,
            role=ControlRole.SWITCH,
            is_on=row_id not in house_rules.excluded_rows,
        )


@dataclass(frozen=True)
class FixedPointsRoute(PointsInputRoute):
    """Prompts for the fixed score that a lower row pays whenever the dice match it."""

    min_points = 1

    house_rules: HouseRules
    row_id: str

    def build_page(self, context: PageContext) -> Page:
        row_ids = _list_fixed_score_candidates(self.house_rules)
        row_name = player_text.format_row_name(self.row_id, self.house_rules.base_ruleset)
        row_stepper = build_stepper(
            row_name, lambda offset: replace(self, row_id=row_ids[(row_ids.index(self.row_id) + offset) % len(row_ids)])
        )
        field_nodes = self.build_text_field(
            context, _("How many points does {row} pay when it is made?").format(row=row_name)
        )
        reset_button = Button("usual", self.build_points_action(0), _("The usual points"))
        body = (row_stepper, self.build_keypad(), build_button_group(reset_button))
        return Page(_("Fixed points"), body, field_nodes, initial_focus_id="done", width_ems=26)

    def build_points_action(self, points: int) -> Action:
        return GoBack(), bind_effect(
            _apply_house_rules, HouseRulesRoute(self.house_rules.with_fixed_score(self.row_id, points), "rows")
        )


def _list_fixed_score_candidates(house_rules: HouseRules) -> list[str]:
    return [
        row.id
        for row in house_rules.base_ruleset.rows
        if row.can_have_fixed_score and row.id not in house_rules.excluded_rows
    ]


def save_new_game_rules(context: PageContext, rules: Ruleset) -> None:
    """Save `rules` as the rule set of the next new game."""
    preferences = context.preferences
    preferences.update_settings(
        lineup=str(replace(NewGameConfig.from_settings(preferences.current, context.people), rules=rules))
    )
    if ruleset_text.find_preset_name(rules) is None:
        preferences.update_settings(house_rules=rules.id)


def _apply_house_rules(context: PageContext, route: HouseRulesRoute) -> Action:
    try:
        save_new_game_rules(context, route.house_rules.build_ruleset())
    except MalformedError:
        return ShowError(_("That is too many changes. Put a row back as it was first.")), ScrollTo()
    return ReplaceRoute(route)
