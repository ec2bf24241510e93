"""The browser edition's additions to the messages that the web page receives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

from maxiyatzy.common.geometry import Point
from maxiyatzy.pages.core.nodes import Page
from maxiyatzy.presentation.effects import Effect
from maxiyatzy.webapp.protocol.states import KeyBinding, ViewState


class FlightSpec(TypedDict):
    """A throw of the dice at `die_indices`, which must land on `faces`."""

    flight_id: int
    die_indices: list[int]
    faces: Sequence[int]
    velocity: Point | None


class SceneState(TypedDict):
    """The island, the bubble and the settings that affect them. `time_of_day` and the volumes are from 0 to 1."""

    season: str
    time_of_day: float
    keepsakes: list[str]
    bubble_die_count: int
    is_bot_shaking: bool
    flight: FlightSpec | None
    speed_factor: float
    has_reduced_motion: bool
    has_numerals: bool
    has_high_contrast: bool
    text_size: int
    allows_shaking: bool
    sound_volume: float
    music_volume: float


class DeviceState(TypedDict):
    """The state outside the game. `is_between_games` allows a new version to take over."""

    scene: SceneState
    tutorial_texts: dict[str, str]
    tutorial_button_label: str
    notice: str
    storage_warning: str
    is_unsaved: bool
    has_scored_row: bool
    has_unseen_daily_game: bool
    is_between_games: bool


class BrowserState(ViewState):
    """Everything that the browser edition displays."""

    device: DeviceState


@dataclass(frozen=True)
class DownloadImage:
    """Downloads the score sheet on `page` as a PNG image."""

    page: Page
    file_name: str


@dataclass(frozen=True)
class DownloadFile:
    """Downloads the file at `path` in the worker's file system."""

    path: str
    file_name: str


PlatformRequest = DownloadImage | DownloadFile


class BrowserUpdate(TypedDict, total=False):
    """What has changed since the previous update."""

    strings: dict[str, str]
    key_map: dict[str, KeyBinding]
    state: BrowserState
    effects: list[Effect]
    platform_requests: list[PlatformRequest]
