"""Assertions that a panel or the play screen has no overflow, overlap or undersized element."""

import itertools

from maxiyatzy.common.geometry import Rect
from maxiyatzy.desktop.ui.kit.metrics import MIN_TOUCH_SIZE
from maxiyatzy.pages.core.nodes import ControlRole
from maxiyatzy.text.player_text import format_row_name

WINDOW_SIZES = [
    (1280, 720),
    (720, 1280),
    (360, 640),
    (640, 360),
    (800, 600),
    (800, 800),
    (1024, 768),
    (2560, 1080),
    (3840, 2160),
]


def is_inside(inner_rect, outer_rect, tolerance=0.6):
    return outer_rect.with_inset(-tolerance).contains_point(inner_rect[:2]) and outer_rect.with_inset(
        -tolerance
    ).contains_point((inner_rect.right, inner_rect.bottom))


def is_overlapping(first_rect, second_rect):
    overlap_width = min(first_rect.right, second_rect.right) - max(first_rect.x, second_rect.x)
    return overlap_width > 0.6 and min(first_rect.bottom, second_rect.bottom) - max(first_rect.y, second_rect.y) > 0.6


def project_to_screen_rect(panel, rect):
    corner_xs, corner_ys = zip(
        *(panel.project_point(corner) for corner in itertools.product((rect.x, rect.right), (rect.y, rect.bottom))),
        strict=True,
    )
    return Rect(min(corner_xs), min(corner_ys), max(corner_xs) - min(corner_xs), max(corner_ys) - min(corner_ys))


def is_target_hit(panel, target, point):
    """Return whether `point` hits `target`, or a scored cell that overlays the target's row."""
    hit_target = panel.find_target_at(point)
    return hit_target is target or (hit_target.id.startswith("cell ") and target.id.endswith(hit_target.id.split()[-1]))


def check_panel_layout(harness, window_size, panel, screen_name):
    """Check `panel` at every scroll position, and return the set of texts that it displayed."""
    layout, scroll = harness.screen.layout, panel.scroll
    min_font_size, visible_texts = 14 if window_size in WINDOW_SIZES[:2] else 11, set()
    scroll.scroll_by(-scroll.offset)
    while True:
        drawn_texts = panel.texts
        for drawn_text in drawn_texts:
            assert is_inside(drawn_text.extent, drawn_text.box), f"{screen_name}: {drawn_text.text!r} overflows its box"
            assert drawn_text.size * layout.zoom >= min_font_size - 0.01, (
                f"{screen_name}: {drawn_text.text!r} is too small"
            )
            # A label that follows the bubble is drawn centred on the origin.
            is_in_window = drawn_text.box.centre == (0, 0) or is_inside(
                project_to_screen_rect(panel, drawn_text.extent), layout.window
            )
            assert is_in_window, f"{screen_name}: {drawn_text.text!r} is outside the window"
        for first_text, second_text in itertools.combinations(drawn_texts, 2):
            assert not is_overlapping(first_text.extent, second_text.extent), (
                screen_name,
                first_text.text,
                second_text.text,
            )
        for target in panel.targets:
            assert target.label.strip(), f"{screen_name}: {target.id} has no label"
            visible_rect = panel.get_visible_rect(target)
            if visible_rect.height > 2:
                assert is_inside(project_to_screen_rect(panel, visible_rect), layout.window), (screen_name, target.id)
                assert is_target_hit(panel, target, panel.project_point(visible_rect.centre)), (screen_name, target.id)
            # In a small window, showing all rows and players takes priority over the minimum touch size.
            is_row_or_die = panel is harness.screen.hud.scorecard or target.role in (ControlRole.ROW, ControlRole.DIE)
            if not is_row_or_die or window_size in WINDOW_SIZES[:2]:
                assert min(target.rect.width, target.rect.height) >= MIN_TOUCH_SIZE - 0.6, (screen_name, target.id)
        visible_texts |= {drawn_text.text for drawn_text in drawn_texts}
        # Join adjacent texts, to match a name that wraps over two lines.
        visible_texts |= {
            f"{first_text.text} {second_text.text}" for first_text, second_text in itertools.pairwise(drawn_texts)
        }
        if not scroll.can_scroll(1):
            return visible_texts
        assert scroll.viewport.height >= MIN_TOUCH_SIZE, f"{screen_name}: the viewport is too short"
        scroll.scroll_by(scroll.viewport.height * 0.7)


def check_play_screen_layout(harness, window_size, screen_name):
    screen, layout = harness.screen, harness.screen.layout
    for panel in (
        screen.hud.roll_counter,
        screen.hud.toolbar,
        screen.hud.face_keypad,
        screen.hud.turn_indicator,
        screen.hud.hint_panel,
        screen.hud.tutorial_panel,
        screen.hud.captions,
    ):
        check_panel_layout(harness, window_size, panel, screen_name)
    assert {
        format_row_name(row.id, harness.game.state.rules) for row in harness.game.state.rules.rows
    } <= check_panel_layout(harness, window_size, screen.hud.scorecard, screen_name)
    scorecard_rect = project_to_screen_rect(screen.hud.scorecard, layout.scorecard_rect)
    (left, top), (right, bottom) = (
        harness.dice_controller.tray.get_socket_bounds(0)[0],
        harness.dice_controller.tray.get_socket_bounds(len(harness.dice_controller.dice) - 1)[1],
    )
    tray_rect = Rect(left, top, right - left, bottom - top)
    assert is_inside(scorecard_rect, layout.window)
    assert is_inside(tray_rect, layout.window, tolerance=3)
    button_rects = [target.rect for panel in (screen.hud.toolbar, screen.hud.face_keypad) for target in panel.targets]
    text_rects = [
        drawn_text.extent for panel in (screen.hud.roll_counter, screen.hud.hint_panel) for drawn_text in panel.texts
    ]
    for first_rect, second_rect in itertools.combinations(
        [scorecard_rect, tray_rect.with_inset(3), *button_rects, *text_rects], 2
    ):
        assert not is_overlapping(first_rect, second_rect), (screen_name, first_rect, second_rect)
