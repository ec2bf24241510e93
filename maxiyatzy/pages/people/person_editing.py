"""The tab of a person's page that sets their dice colour and hint mode, and renames, merges or removes them."""

from dataclasses import dataclass

from maxiyatzy.common.i18n import _, ngettext
from maxiyatzy.entities.people import Person
from maxiyatzy.entities.results import PersonUsage
from maxiyatzy.game.rejections import RejectionCode
from maxiyatzy.pages.components.text_input import NameInputRoute
from maxiyatzy.pages.core.actions import GoBack, OpenRoute, ShowError, bind_effect
from maxiyatzy.pages.core.builders import (
    build_button_group,
    build_note,
    build_person_buttons,
    build_radio_button,
)
from maxiyatzy.pages.core.dialogs import DialogRoute, build_confirmation_dialog
from maxiyatzy.pages.core.nodes import Action, Button, ButtonGroup, ControlRole, Node, Page, Spacer, Text
from maxiyatzy.pages.core.route import PageContext, Route
from maxiyatzy.repository.player_names import parse_default_name_number
from maxiyatzy.repository.settings import COLOUR_NAMES, SETTING_SPECS
from maxiyatzy.rules.game_log import Player
from maxiyatzy.text import player_text


@dataclass(frozen=True)
class RenamePersonRoute(NameInputRoute):
    """Prompts for a stored person's new name."""

    person: Person

    def submit_name(self, context: PageContext, name: str) -> Action:
        people = context.people
        existing_person = people.find_person_by_name(name)
        if existing_person and existing_person.id != self.person.id:
            error_template = _("{name} is taken. If the two are one person, merge them.")
            return ShowError(error_template.format(name=player_text.format_player_name(existing_person.name)))
        snapshot = context.game.current_snapshot
        if snapshot.find_seat(self.person.id) is not None and context.game.create_validator(snapshot).is_bot_name(name):
            return ShowError(player_text.format_rejection(RejectionCode.NAME_USED_BY_BOT))
        if name:
            people.update_person(people.people_by_id.get(self.person.id, self.person), name=name)
        return GoBack()


@dataclass(frozen=True)
class MergePersonRoute(Route):
    """Prompts for the person to merge `person` into."""

    person: Person
    usage: PersonUsage
    close_action: Action

    def build_page(self, context: PageContext) -> Page:
        prompt = _("Who is the same person as {name}?").format(name=player_text.format_player_name(self.person.name))
        other_people = [
            other_person for other_person in context.people.active_people if other_person.id != self.person.id
        ]
        return Page(
            _("Merge"),
            (build_button_group(*build_person_buttons(other_people, self._build_merge_action)),),
            (Text(prompt), Spacer(0.3)),
        )

    def _build_merge_action(self, other_person: Person) -> Action:
        format_arguments = {
            "name": player_text.format_player_name(self.person.name),
            "other": player_text.format_player_name(other_person.name),
        }
        if other_person.id in self.usage.opponent_ids:
            return ShowError(
                _("{name} and {other} have sat in the same game, so they are two people.").format(**format_arguments)
            )
        confirmation_text = _("{name}’s games and records will be {other}’s. This can’t be undone.").format(
            **format_arguments
        )
        return OpenRoute(
            build_confirmation_dialog(
                _("Merge them?"),
                confirmation_text,
                _("Merge"),
                (bind_effect(_merge_people, self.person, other_person), self.close_action),
            )
        )


def set_dice_colour(context: PageContext, player: Player, colour: str) -> None:
    """Set `player`'s dice colour. With at most one stored person, this changes the global setting instead."""
    people = context.people
    if len(people.active_people) > 1 and people.find_person(player):
        people.update_person(people.get_or_create_person(player), colour=colour)
    else:
        context.preferences.update_settings(dice_colour=colour)


def build_editing_nodes(context: PageContext, person: Person, close_action: Action) -> tuple[Node, ...]:
    """Build the controls for `person`. `close_action` runs once they have been merged or removed."""
    usage = context.history.get_person_usage(person.id)
    rename_route = RenamePersonRoute(person, text="" if parse_default_name_number(person.name) else person.name)
    merge_button = Button("merge", OpenRoute(MergePersonRoute(person, usage, close_action)), _("Merge…"))
    return (
        _build_colour_options(context, person.player),
        _build_hint_options(person, person.hints or context.preferences.current.hints),
        build_note(_("With the coach’s hints or warnings, a card is marked Assisted.")),
        Spacer(),
        build_button_group(
            Button("rename", OpenRoute(rename_route), _("Rename")),
            merge_button if len(context.people.active_people) > 1 else None,
            Button("remove", OpenRoute(_build_remove_dialog(person, usage, close_action)), _("Remove")),
        ),
    )


def _build_colour_options(context: PageContext, player: Player) -> ButtonGroup:
    selected_colour = context.people.get_preferred_colour(player, context.preferences.current)
    colour_buttons = (
        Button(
            f"colour {colour}",
            bind_effect(set_dice_colour, player, colour),
            get_label(),
            role=ControlRole.CHOICE,
            is_on=colour == selected_colour,
            colour=colour,
            is_icon_only=True,
        )
        for colour, get_label in COLOUR_NAMES.items()
    )
    return build_button_group(*colour_buttons, label=_("Dice"))


def _build_hint_options(person: Person, selected_mode: str) -> ButtonGroup:
    hint_mode_buttons = (
        build_radio_button(
            f"hints {hint_mode}",
            bind_effect(_set_hint_mode, person, str(hint_mode)),
            get_label(),
            hint_mode == selected_mode,
        )
        for hint_mode, get_label in SETTING_SPECS["hints"].choices.items()
    )
    return build_button_group(*hint_mode_buttons, label=_("Hints"))


def _build_remove_dialog(person: Person, usage: PersonUsage, close_action: Action) -> DialogRoute:
    sentences = [_("Their name, records and streak will be gone for good.")]
    if game_count := usage.own_game_count:
        sentences.append(
            ngettext("So will {count} game of their own.", "So will {count} games of their own.", game_count)
        )
    if game_count := usage.shared_game_count:
        sentences.append(
            ngettext(
                "{count} game with others stays, with a guest in their seat.",
                "{count} games with others stay, with a guest in their seat.",
                game_count,
            )
        )
    title = _("Remove {name}?").format(name=player_text.format_player_name(person.name))
    return build_confirmation_dialog(
        title, " ".join(sentences), _("Remove"), (bind_effect(_remove_person, person), close_action)
    )


def _set_hint_mode(context: PageContext, person: Person, hint_mode: str) -> None:
    """Store `hint_mode`, or "" if it is the default, so that the warning in Settings applies to `person` too."""
    context.people.update_person(person, hints="" if hint_mode == context.preferences.current.hints else hint_mode)


def _merge_people(context: PageContext, person: Person, target_person: Person) -> None:
    context.people.merge_person(person, target_person)


def _remove_person(context: PageContext, person: Person) -> None:
    context.people.delete_person(person)
