"""Computes the screen layout for a window size."""

from dataclasses import dataclass
from typing import NamedTuple

from maxiyatzy.common.animation import interpolate_linear
from maxiyatzy.common.geometry import Point, Rect
from maxiyatzy.desktop.scene.tray import SOCKET_WIDTH
from maxiyatzy.desktop.ui.kit.metrics import MIN_TOUCH_SIZE, DisplayMetrics

# Between these window sizes, one layout pixel is one screen pixel. Outside them, the layout is zoomed.
_MIN_LAYOUT_SIZE = (640, 360)
_REFERENCE_LAYOUT_SIZE = (1280, 720)
_MIN_LANDSCAPE_ASPECT = 1.15
_MIN_PLAY_AREA_WIDTH = 288  # reserved for the island and the roll counter, even with large text
_MAX_CONTENT_ASPECT = 2.0  # width over height; any extra width shows only sky
# The island's on-screen extent in die widths: its width, and from the lawn's centre to the treetops and the rock tip.
_ISLAND_WIDTH = 22.1
_ISLAND_EXTENT_ABOVE = 7.0
_ISLAND_EXTENT_BELOW = 9.1
_PREFERRED_SHEET_FRACTION = 0.58  # of the window width, to fit the player names
_MAX_SHEET_FRACTION = 0.7  # of the window width, to keep two sections
_MIN_DIE_FRACTION = 1 / 85  # die size over the window's longer side; a wider field of view would distort the card
_WIDE_TOOLBAR_WIDTH = 520
_MIN_ENDING_HEIGHT = 350
_KEYPAD_KEY_COUNT = 7
_KEY_GAP = 3


class SheetSize(NamedTuple):
    """The width of each of the score sheet's two sections, in ems."""

    min_ems: float
    preferred_ems: float


class KeypadLayout(NamedTuple):
    """The layout of the keypad for entering real dice."""

    prompt_rect: Rect
    key_rects: list[Rect]
    font_size: float  # of the prompt


@dataclass(frozen=True)
class ScreenLayout(DisplayMetrics):
    """The positions and sizes of the island, the tray and the panels, in layout pixels."""

    is_portrait: bool
    play_area: Rect  # contains the roll counter, the island and the tray
    top_bar: Rect
    lawn_centre: Point
    die_size: float  # on the lawn
    tray_centre: Point
    tray_die_size: float
    scorecard_rect: Rect
    keypad: KeypadLayout

    @property
    def has_wide_toolbar(self) -> bool:
        """Whether the toolbar has labels beside its icons, and How to play beside Menu instead of below it."""
        return self.play_area.width > _WIDE_TOOLBAR_WIDTH

    @property
    def caption_centre(self) -> Point:
        """The centre for captions, between the bubble and the tray."""
        y = min(self.lawn_centre[1] + self.die_size * 5, self.tray_centre[1] - self.tray_die_size * 2)
        return self.lawn_centre[0], y

    @property
    def area_above_tray(self) -> Rect:
        """The part of the play area above the tray, leaving space for the hint badges on the dice."""
        bottom = self.tray_centre[1] - self.tray_die_size * 1.45
        return self.play_area._replace(height=bottom - self.play_area.y).with_inset(self.scale_length(4, 14), 2)

    @property
    def ending_area(self) -> Rect:
        """The area for the ending panel: below the lawn's centre if that has the height, else below the toolbar."""
        full_area = self.play_area.split_top_bottom(self.scale_length(48, 62))[1].with_inset(self.scale_length(5, 12))
        height_below_lawn = full_area.bottom - self.lawn_centre[1] - self.die_size * 2
        height = max(height_below_lawn, _MIN_ENDING_HEIGHT * self.text_scale)
        return full_area.split_top_bottom(-min(height, full_area.height))[1]


def compute_layout(
    width: int,
    height: int,
    dice_count: int,
    text_scale: float = 1,
    dpi_scale: float = 1,
    sheet_size: SheetSize | None = None,
    has_real_dice: bool = False,
) -> ScreenLayout:
    """Compute the layout for a window of `width` by `height` screen pixels.

    `dpi_scale` is the display's scale factor. `sheet_size` is None in a single-player game.
    """
    is_portrait = width < height * _MIN_LANDSCAPE_ASPECT
    long_side, short_side = (height, width) if is_portrait else (width, height)
    zoom = max(
        min(long_side / _MIN_LAYOUT_SIZE[0], short_side / _MIN_LAYOUT_SIZE[1], dpi_scale),
        min(long_side / _REFERENCE_LAYOUT_SIZE[0], short_side / _REFERENCE_LAYOUT_SIZE[1]),
    )
    window_rect = Rect(0, 0, width / zoom, height / zoom)
    play_area, scorecard_rect = (
        _split_portrait_window(window_rect) if is_portrait else _split_landscape_window(window_rect, text_scale)
    )
    # Derive `size_factor` from the default layout, so that large text or the sheet doesn't shrink other sizes.
    reference_area = play_area if is_portrait else _split_landscape_window(window_rect, 1)[0]
    size_factor = min(max((min(reference_area.width, reference_area.height) - 300) / 360, 0), 1)
    if sheet_size:
        play_area, scorecard_rect = _expand_scorecard_for_sheet(
            window_rect, play_area, scorecard_rect, sheet_size, size_factor, text_scale
        )
    if has_real_dice:
        play_area, scorecard_rect = _expand_scorecard_for_real_dice(
            window_rect, play_area, scorecard_rect, size_factor, text_scale
        )
    top_bar, area_below_bar = play_area.split_top_bottom(interpolate_linear(50, 92, size_factor))
    tray_die_size = min(interpolate_linear(30, 51, size_factor), play_area.width / (dice_count * SOCKET_WIDTH + 1.2))
    tray_height = tray_die_size * 2.82
    # When height is limited, the tray overlaps the rock tip before the island shrinks.
    island_height_die_widths = _ISLAND_EXTENT_ABOVE + _ISLAND_EXTENT_BELOW - interpolate_linear(3.6, 0.45, size_factor)
    tray_margin = tray_die_size * interpolate_linear(0.18, 0.3, size_factor)  # used with real dice
    keypad_bottom = play_area.bottom - tray_height - 2 * tray_margin
    keypad_layout = _compute_keypad_layout(play_area, keypad_bottom, size_factor, text_scale)
    available_height = (
        keypad_layout.prompt_rect.y - area_below_bar.y if has_real_dice else area_below_bar.height - tray_height
    )
    die_size = max(
        min(play_area.width / _ISLAND_WIDTH, available_height / island_height_die_widths),
        long_side / zoom * _MIN_DIE_FRACTION,
    )
    extra_height = max(available_height - die_size * island_height_die_widths, 0)
    island_offset_y = min(max(extra_height - die_size * 2, 0) * 0.45, extra_height)
    tray_top = play_area.bottom - tray_height - (tray_margin if has_real_dice else island_offset_y * 0.6)
    return ScreenLayout(
        zoom=zoom,
        window=window_rect,
        is_portrait=is_portrait,
        play_area=play_area,
        top_bar=top_bar,
        lawn_centre=(play_area.centre[0], area_below_bar.y + island_offset_y + die_size * _ISLAND_EXTENT_ABOVE),
        die_size=die_size,
        tray_centre=(play_area.centre[0], tray_top + tray_die_size * 0.92),
        tray_die_size=tray_die_size,
        scorecard_rect=scorecard_rect,
        keypad=keypad_layout,
        text_scale=text_scale,
        size_factor=size_factor,
    )


def get_frame_thickness(scorecard_rect: Rect) -> float:
    """Return the thickness of the wooden frame around `scorecard_rect`."""
    return min(max(scorecard_rect.height / 30 - 4, 7), 17)


def _expand_scorecard_for_sheet(
    window_rect: Rect,
    play_area: Rect,
    scorecard_rect: Rect,
    sheet_size: SheetSize,
    size_factor: float,
    text_scale: float,
) -> tuple[Rect, Rect]:
    """Return `play_area` and `scorecard_rect`, resized to fit a multiplayer score sheet.

    `sheet_size` gives the section widths in ems. `size_factor` and `text_scale` determine the size of an em.
    """
    em_size = interpolate_linear(12, 14.01, size_factor) * text_scale
    if scorecard_rect.y >= play_area.bottom:
        extra_height = em_size * 7 * min(max((play_area.height - 260) / 120, 0), 1)
        return _expand_scorecard_height(play_area, scorecard_rect, extra_height)
    height = min(scorecard_rect.height + em_size * 5.5, window_rect.height - 28)
    scorecard_rect = scorecard_rect._replace(
        y=max(scorecard_rect.bottom - height, 14), height=max(height, scorecard_rect.height)
    )
    frame_width = 3.9 * get_frame_thickness(scorecard_rect)
    total_width = scorecard_rect.right - play_area.x
    min_width = 2 * sheet_size.min_ems * em_size + frame_width + 1
    preferred_width = max(
        min(2 * sheet_size.preferred_ems * em_size * 1.1 + frame_width, total_width * _PREFERRED_SHEET_FRACTION),
        min_width * (min_width <= total_width * _MAX_SHEET_FRACTION),
    )
    scorecard_rect = scorecard_rect.clamp_position(window_rect.with_inset(0, 5))
    return _expand_scorecard_width(play_area, scorecard_rect, preferred_width - scorecard_rect.width)


def _expand_scorecard_for_real_dice(
    window_rect: Rect, play_area: Rect, scorecard_rect: Rect, size_factor: float, text_scale: float
) -> tuple[Rect, Rect]:
    """Return `play_area` and `scorecard_rect`, with `scorecard_rect` enlarged for a game with real dice.

    `play_area` keeps only enough space for the keypad and a small island.
    """
    if scorecard_rect.y >= play_area.bottom:
        play_area_height = interpolate_linear(305, 590 * (1 + text_scale) / 2, size_factor)
        return _expand_scorecard_height(play_area, scorecard_rect, play_area.height - play_area_height)
    margin = min(scorecard_rect.y, 14)
    height = min(window_rect.height - 2 * margin, max(scorecard_rect.height, 760))
    scorecard_rect = scorecard_rect._replace(y=margin, height=height)
    play_area_width = interpolate_linear(_MIN_PLAY_AREA_WIDTH, 380, size_factor)
    return _expand_scorecard_width(play_area, scorecard_rect, play_area.width - play_area_width)


def _expand_scorecard_height(play_area: Rect, scorecard_rect: Rect, extra_height: float) -> tuple[Rect, Rect]:
    expanded_rect = scorecard_rect._replace(
        y=scorecard_rect.y - extra_height, height=scorecard_rect.height + extra_height
    )
    return play_area._replace(height=play_area.height - extra_height), expanded_rect


def _expand_scorecard_width(play_area: Rect, scorecard_rect: Rect, extra_width: float) -> tuple[Rect, Rect]:
    extra_width = max(min(extra_width, play_area.width - _MIN_PLAY_AREA_WIDTH), 0)
    expanded_rect = scorecard_rect._replace(x=scorecard_rect.x - extra_width, width=scorecard_rect.width + extra_width)
    return play_area._replace(width=play_area.width - extra_width), expanded_rect


def _compute_keypad_layout(play_area: Rect, bottom: float, size_factor: float, text_scale: float) -> KeypadLayout:
    """Lay out the keypad above `bottom`, in two rows if one row would be too wide."""
    available_width = play_area.width - 8
    key_size = max(
        min(interpolate_linear(MIN_TOUCH_SIZE, 64, size_factor), available_width / _KEYPAD_KEY_COUNT - _KEY_GAP),
        MIN_TOUCH_SIZE,
    )
    key_spacing = key_size + _KEY_GAP
    column_count = _KEYPAD_KEY_COUNT if key_spacing * _KEYPAD_KEY_COUNT - _KEY_GAP <= available_width else 4
    top = bottom - key_spacing * (1 if column_count == _KEYPAD_KEY_COUNT else 2)
    left = play_area.centre[0] - (key_spacing * column_count - _KEY_GAP) / 2
    key_cells = (divmod(key_index, column_count) for key_index in range(_KEYPAD_KEY_COUNT))
    key_rects = [
        Rect(left + column * key_spacing, top + row * key_spacing, key_size, key_size) for row, column in key_cells
    ]
    font_size = interpolate_linear(12.5, 16, size_factor) * min(text_scale, interpolate_linear(1, 1.3, size_factor))
    width, height = min(available_width - 8, font_size * 30), font_size * 3.9 + 6
    return KeypadLayout(Rect(play_area.centre[0] - width / 2, top - height - 6, width, height), key_rects, font_size)


def _split_landscape_window(window_rect: Rect, text_scale: float) -> tuple[Rect, Rect]:
    content_width = min(window_rect.width, max(window_rect.height * _MAX_CONTENT_ASPECT, 900))
    content_rect = Rect.from_centre(window_rect.centre, content_width, window_rect.height)
    margin = min(max((window_rect.height - 330) / 16, 5), 24)
    width = min(max(content_rect.width * 0.44, 344), 600)
    large_text_width = width * (1 + (text_scale - 1) * 0.65)
    width = max(width, min(large_text_width, content_rect.width * 0.58, content_rect.width - _MIN_PLAY_AREA_WIDTH))
    height = min(window_rect.height - 2 * margin, max(window_rect.height * 0.83, 480), 700)
    play_area, scorecard_area = content_rect.split_left_right(-width - margin * 1.5)
    return play_area, Rect(scorecard_area.x, margin + max(window_rect.height - height - 120, 0) / 2, width, height)


def _split_portrait_window(window_rect: Rect) -> tuple[Rect, Rect]:
    margin = min(max((window_rect.width - 330) / 20, 5), 20)
    height = min(max(window_rect.height * 0.455, 316), 680)
    play_area, scorecard_area = window_rect.split_top_bottom(-height - margin)
    width = min(window_rect.width - 2 * margin - height * 0.02, height * 1.45, 720)
    return play_area, Rect(scorecard_area.centre[0] - width / 2, scorecard_area.y + margin * 0.2, width, height)
