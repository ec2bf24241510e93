"""Declarations of the player's settings, from which the Settings page and the stored values are derived."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from datetime import date
from functools import partial
from typing import Any, TypeVar

from maxiyatzy.common import i18n, seasons
from maxiyatzy.common.i18n import N_, LazyText
from maxiyatzy.common.seasons import SEASONS
from maxiyatzy.entities.results import SettingValue
from maxiyatzy.rules.game_log import DICE_COLOURS

V = TypeVar("V", bound=SettingValue)
MAX_VOLUME = 5
SPEED_FACTORS = {"normal": 1.0, "fast": 1.9, "reduced": 2.6}
TAB_LABELS = {"game": N_("Game"), "display": N_("Display"), "device": N_("Device")}
COLOUR_NAMES = dict(
    zip(
        DICE_COLOURS,
        (N_("Ivory"), N_("Coral"), N_("Ocean"), N_("Honey"), N_("Plum"), N_("Mint"), N_("Slate"), N_("Rose")),
        strict=True,
    )
)
_SEASON_NAMES = dict(zip(SEASONS, (N_("Spring"), N_("Summer"), N_("Autumn"), N_("Winter")), strict=True))
_BOOLEAN_LABELS = {False: N_("Off"), True: N_("On")}


@dataclass(frozen=True)
class SettingSpec:
    """A user-editable setting's tab, label and allowed values."""

    tab: str  # a key of `TAB_LABELS`, or "person" for the default of an option on a person's page
    label: LazyText
    choices: Mapping[SettingValue, LazyText]
    requires_relayout: bool = False  # a change rebuilds the whole screen layout
    is_switch: bool = False  # a boolean that is displayed as one checkbox
    muted_by: str = ""  # name of the setting that mutes this volume


def _declare_setting(default: V, tab: str, label: LazyText, choices: Mapping[V, LazyText], **spec_options: Any) -> V:
    return field(default=default, metadata={"declaration": SettingSpec(tab, label, dict(choices), **spec_options)})  # type: ignore[arg-type]


def _declare_switch(tab: str, label: LazyText, **spec_options: Any) -> bool:
    return _declare_setting(False, tab, label, _BOOLEAN_LABELS, is_switch=True, **spec_options)


def _build_choice_labels(choice_values: Iterable[V], format_label: Callable[[V], str]) -> dict[V, LazyText]:
    return {value: partial(format_label, value) for value in choice_values}


_VOLUME_LABELS = _build_choice_labels(range(1, MAX_VOLUME + 1), str)
_TEXT_SIZE_LABELS = _build_choice_labels((100, 125, 150), lambda size: i18n.format_percent(size / 100))
_LANGUAGE_LABELS = _build_choice_labels(i18n.LANGUAGES, i18n.get_native_language_name)


@dataclass(frozen=True)
class Settings:
    """The player's settings, in display order. The field names are stored keys and must never change."""

    # Empty means the system language.
    language: str = _declare_setting("", "game", N_("Language"), _LANGUAGE_LABELS, requires_relayout=True)
    hints: str = _declare_setting(
        "star", "person", N_("Hints"), {"off": N_("Off"), "star": N_("Star"), "coach": N_("Coach")}
    )
    warning: bool = _declare_switch("game", N_("Warn of costly moves"))
    dice_colour: str = _declare_setting("ivory", "person", N_("Dice"), COLOUR_NAMES)
    season: str = _declare_setting("auto", "game", N_("Season"), {"auto": N_("Auto"), **_SEASON_NAMES})

    text_size: int = _declare_setting(100, "display", N_("Text size"), _TEXT_SIZE_LABELS, requires_relayout=True)
    high_contrast: bool = _declare_switch("display", N_("High contrast"), requires_relayout=True)
    numerals: bool = _declare_switch("display", N_("Numerals on the dice"), requires_relayout=True)
    speed: str = _declare_setting(
        "normal", "display", N_("Motion"), {"normal": N_("Normal"), "fast": N_("Fast"), "reduced": N_("Reduced")}
    )

    volume: int = _declare_setting(4, "device", N_("Sound"), _VOLUME_LABELS, muted_by="muted")
    music: int = _declare_setting(3, "device", N_("Music"), {0: N_("Off"), **_VOLUME_LABELS}, muted_by="muted")
    speech: str = _declare_setting(
        "auto", "device", N_("Speech"), {"auto": N_("Auto"), "off": N_("Off"), "on": N_("On")}
    )
    shake: bool = _declare_setting(True, "device", N_("Throw by shaking the phone"), _BOOLEAN_LABELS)
    muted: bool = False  # also mutes the music
    quality: str = _declare_setting(
        "auto",
        "display",
        N_("Quality"),
        {"auto": N_("Auto"), "low": N_("Low"), "medium": N_("Medium"), "high": N_("High")},
    )
    fullscreen: bool = _declare_switch("display", N_("Full screen"))

    # Tip flags: each tip is shown until the player has performed its action.
    knows_grab: bool = False
    knows_keep: bool = False
    knows_write: bool = False
    knows_gold_star: bool = False
    knows_hollow_star: bool = False
    knows_guide: bool = False  # has started the tutorial
    knows_firewall: bool = False  # has seen the firewall notice shown when phones are first invited
    # State that is persisted automatically.
    today_seen: str = ""  # the last date on which the Today page was opened
    lineup: str = ""  # the last `NewGameConfig`, serialized
    house_rules: str = ""  # the last house rules text created on the New game page
    invitation: str = ""  # the serialized phone invitation
    invitation_era: str = ""  # an invitation is valid only if its era matches this value
    window: str = ""  # the serialized window placement
    restore_point: str = ""  # what the browser edition returns to after a reload

    @property
    def speed_factor(self) -> float:
        return SPEED_FACTORS[self.speed]

    @property
    def has_reduced_motion(self) -> bool:
        return self.speed == "reduced"

    @property
    def sound_volume(self) -> float:
        return 0 if self.muted else self.volume / MAX_VOLUME

    @property
    def music_volume(self) -> float:
        return 0 if self.muted else self.music / MAX_VOLUME

    def resolve_season(self, today: date) -> str:
        return seasons.get_season(today, i18n.detect_system_territory()) if self.season == "auto" else self.season

    def has_same_layout(self, other_settings: "Settings") -> bool:
        """Return whether `other_settings` has equal values for every setting with `requires_relayout`."""
        return all(
            getattr(self, name) == getattr(other_settings, name)
            for name, spec in SETTING_SPECS.items()
            if spec.requires_relayout
        )


# Keys of the `settings` table. Each is also the name of a field of `Settings`.
STORED_KEYS = (
    "language", "hints", "warning", "dice_colour", "season", "text_size", "high_contrast", "numerals", "speed",
    "volume", "music", "speech", "shake", "muted", "quality", "fullscreen", "knows_grab", "knows_keep", "knows_write",
    "knows_gold_star", "knows_hollow_star", "knows_guide", "knows_firewall", "today_seen", "lineup", "house_rules",
    "invitation", "invitation_era", "window", "restore_point",
)  # fmt: skip
SETTING_SPECS: Mapping[str, SettingSpec] = {
    setting.name: setting.metadata["declaration"] for setting in fields(Settings) if setting.metadata
}


def parse_settings(stored_values: Mapping[str, SettingValue]) -> Settings:
    """Build `Settings` from `stored_values`. Unknown keys are ignored, and invalid values keep their defaults."""
    valid_values: dict[str, Any] = {}
    for setting_key in STORED_KEYS:
        stored_value = stored_values.get(setting_key)
        is_allowed_value = setting_key not in SETTING_SPECS or stored_value in SETTING_SPECS[setting_key].choices
        if type(stored_value) is type(getattr(Settings, setting_key)) and is_allowed_value:
            valid_values[setting_key] = stored_value
    return Settings(**valid_values)
