"""The Settings page, with a checkbox or option buttons for each setting that `repository.settings` declares."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from maxiyatzy.common.i18n import _
from maxiyatzy.entities.results import SettingValue
from maxiyatzy.pages.core.actions import OpenRoute, bind_effect
from maxiyatzy.pages.core.builders import build_button_group, build_note, build_tabs, build_toggle_button, build_warning
from maxiyatzy.pages.core.nodes import Button, ButtonGroup, ControlRole, Node, Page
from maxiyatzy.pages.core.route import Capability, PageContext, Route
from maxiyatzy.pages.people.person import PersonRoute
from maxiyatzy.pages.settings.export_import import ExportImportRoute
from maxiyatzy.pages.settings.save_dialogs import build_erase_dialog
from maxiyatzy.repository.settings import SETTING_SPECS, TAB_LABELS, Settings
from maxiyatzy.text import player_text

_CAPABILITY_BY_SETTING = {
    "speech": Capability.SPEAK,
    "shake": Capability.DETECT_SHAKE,
    "quality": Capability.CONFIGURE_GRAPHICS,
    "fullscreen": Capability.CONFIGURE_GRAPHICS,
}


@dataclass(frozen=True)
class SettingsRoute(Route):
    """Shows one tab of settings. Each change is saved immediately."""

    tab: str = next(iter(TAB_LABELS))

    def get_extra_dependencies(self, context: PageContext) -> object:
        return context.front_end.is_speech_unavailable, context.front_end.build_storage_nodes()

    def build_page(self, context: PageContext) -> Page:
        header = (build_tabs({tab: label() for tab, label in TAB_LABELS.items()}, self.tab, SettingsRoute),)
        body = tuple(self._iter_body_nodes(context))
        return Page(_("Settings"), body, header, initial_focus_id=f"tab {self.tab}", width_ems=31, min_height_ems=22.5)

    def _iter_body_nodes(self, context: PageContext) -> Iterator[Node]:
        settings = context.preferences.current
        switch_buttons = []
        for setting_name, spec in SETTING_SPECS.items():
            required_capability = _CAPABILITY_BY_SETTING.get(setting_name, Capability(0))
            if spec.tab != self.tab or not context.has_capability(required_capability):
                continue
            if spec.is_switch:
                switch_buttons.append(_build_switch(settings, setting_name))
            else:
                yield _build_option_group(settings, setting_name)
            if setting_name == "shake":
                yield build_note(_("If shaking does nothing, press On, and allow it."))
            if setting_name == "speech" and context.front_end.is_speech_unavailable:
                yield build_warning(player_text.format_no_voice_error())
        yield from map(build_button_group, switch_buttons)
        if self.tab == "game":
            yield build_note(_("With the coach’s hints or warnings, a card is marked Assisted."))
            person_route = PersonRoute(context.game.displayed_snapshot.current_player, "edit")
            yield build_button_group(Button("person", OpenRoute(person_route), _("Your dice and hints…")))
        if self.tab == "device":
            yield build_button_group(
                Button("transfer", OpenRoute(ExportImportRoute()), _("Export and import")),
                Button("erase", OpenRoute(build_erase_dialog()), _("Erase everything")),
                label=_("Saves"),
            )
            yield from context.front_end.build_storage_nodes()


def _update_settings(context: PageContext, setting_updates: Mapping[str, SettingValue]) -> None:
    context.preferences.update_settings(**setting_updates)


def _build_switch(settings: Settings, setting_name: str) -> Button:
    is_on = getattr(settings, setting_name)
    toggle_action = bind_effect(_update_settings, {setting_name: not is_on})
    return build_toggle_button(setting_name, toggle_action, SETTING_SPECS[setting_name].label(), is_on)


def _build_option_group(settings: Settings, setting_name: str) -> ButtonGroup:
    spec = SETTING_SPECS[setting_name]
    return build_button_group(
        _build_mute_button(settings, spec.muted_by) if spec.muted_by and 0 not in spec.choices else None,
        *(_build_option_button(settings, setting_name, value) for value in spec.choices),
        label=spec.label(),
    )


def _build_mute_button(settings: Settings, setting_name: str) -> Button:
    is_muted = bool(getattr(settings, setting_name))
    return Button(
        setting_name,
        bind_effect(_update_settings, {setting_name: not is_muted}),
        _("Mute"),
        role=ControlRole.SWITCH,
        is_on=is_muted,
    )


def _build_option_button(settings: Settings, setting_name: str, option_value: SettingValue) -> Button:
    spec = SETTING_SPECS[setting_name]
    setting_updates = {setting_name: option_value}
    is_on = getattr(settings, setting_name) == option_value
    if spec.muted_by and getattr(settings, spec.muted_by):
        is_on = not option_value  # a muted volume is displayed as 0
        setting_updates[spec.muted_by] = not option_value
    level_bar_count = int(option_value) if spec.muted_by else 0
    return Button(
        f"{setting_name} {option_value}",
        bind_effect(_update_settings, setting_updates),
        spec.choices[option_value](),
        role=ControlRole.CHOICE,
        is_on=is_on,
        level_bar_count=level_bar_count,
        gesture_request="allow_motion" if (setting_name, option_value) == ("shake", True) else None,
        is_icon_only=bool(level_bar_count),
    )
