"""The scorecard's three bonus lines: the upper sum, the bonus and the progress bar."""

from collections.abc import Sequence

from maxiyatzy.common.geometry import Rect
from maxiyatzy.common.i18n import _
from maxiyatzy.desktop.ui.kit import fonts, theme
from maxiyatzy.desktop.ui.kit.canvas import Canvas
from maxiyatzy.game.view import SeatView
from maxiyatzy.text.scorecard_text import format_bonus_pace


def draw_bonus_lines(
    canvas: Canvas, line_rects: Sequence[Rect], font_size: float, seat_view: SeatView, upper_sum: float
) -> None:
    """Draw the upper sum, the bonus and the progress bar of `seat_view` into the three `line_rects`.

    `upper_sum` is the displayed value, which may be animating toward the scorecard's upper sum.
    """
    scorecard = seat_view.scorecard
    rules = scorecard.rules
    is_bonus_lost = scorecard.is_bonus_unreachable or (seat_view.is_final and not scorecard.bonus)
    sum_line_rect, bonus_line_rect, progress_line_rect = line_rects
    for line_rect, label in (
        (sum_line_rect, _("Upper sum")),
        (bonus_line_rect, _("Bonus") if rules.bonus else _("No bonus")),
    ):
        canvas.draw_text(label, line_rect.split_left_right(-font_size * 4.1)[0], font_size, theme.TEXT)
    value_rect = sum_line_rect.split_left_right(-font_size * 5)[1]
    small_font_size = max(font_size * 0.86, fonts.MIN_FONT_SIZE)
    threshold_text = f" / {rules.bonus_threshold}" if rules.bonus else " "
    threshold_rect = canvas.draw_text(threshold_text, value_rect, small_font_size, theme.TEXT_MUTED, "right")
    sum_rect = value_rect.split_left_right(-threshold_rect.width)[0]
    canvas.draw_text(str(round(upper_sum)), sum_rect, font_size * 1.2, theme.TEXT_ACCENT, "right")
    if not rules.bonus:
        return
    value_rect = bonus_line_rect.split_left_right(-font_size * 4)[1]
    if scorecard.bonus or is_bonus_lost:
        canvas.draw_text(str(scorecard.bonus), value_rect, font_size * 1.28, theme.TEXT_ACCENT, "right")
    else:
        canvas.draw_text(f"+{rules.bonus}", value_rect, font_size, theme.TEXT_PREVIEW, "right", bold=False)
    line_rect = progress_line_rect.with_offset(0, -progress_line_rect.height * 0.1)
    bar_rect, pace_rect = line_rect.split_left_right(-font_size * 6.6)
    bar_rect = Rect.from_centre(bar_rect.centre, bar_rect.width, font_size * 0.66)
    is_behind_pace = scorecard.bonus_pace < 0 and not scorecard.bonus
    pace_colour = theme.TEXT_PREVIEW if is_bonus_lost else theme.RED if is_behind_pace else theme.TEAL
    canvas.draw_rect(bar_rect, theme.multiply_alpha(theme.BROWN, 0.24), font_size)
    if upper_sum:
        fill_width = max(bar_rect.width * min(upper_sum / rules.bonus_threshold, 1), bar_rect.height)
        canvas.draw_rect(bar_rect._replace(width=fill_width), theme.GOLD if scorecard.bonus else pace_colour, font_size)
    pace_text = format_bonus_pace(scorecard, seat_view.is_final)
    canvas.draw_text(pace_text, pace_rect.split_left_right(4)[1], small_font_size, pace_colour, "right")


def draw_note_over_bonus_lines(canvas: Canvas, line_rects: Sequence[Rect], font_size: float, note_text: str) -> None:
    """Draw `note_text` over `line_rects`, reducing `font_size` until the text fits."""
    note_rect = line_rects[0]._replace(height=line_rects[-1].bottom - line_rects[0].y).with_inset(-font_size * 0.6, 2)
    text_rect = note_rect.with_inset(5, 1)
    while (
        len(wrapped_lines := fonts.wrap_text(note_text, text_rect.width, font_size, bold=True)) * font_size * 1.1
        > text_rect.height
        and font_size > fonts.MIN_FONT_SIZE
    ):
        font_size = max(font_size - 0.5, fonts.MIN_FONT_SIZE)
    canvas.draw_rect(note_rect, theme.TEAL, 8)
    canvas.draw_text_lines(wrapped_lines, text_rect, font_size, theme.CREAM, "centre", bold=True)
