"""A person's streaks and the calendar of their daily games."""

import calendar
from collections.abc import Callable
from datetime import date, timedelta

from maxiyatzy.common import i18n
from maxiyatzy.common.i18n import _
from maxiyatzy.game import daily
from maxiyatzy.pages.core.builders import build_stat_tiles, build_stepper
from maxiyatzy.pages.core.nodes import Action, Calendar, CalendarDay, ControlRole, Node
from maxiyatzy.pages.core.route import PageContext, Route
from maxiyatzy.rules import dice_rng
from maxiyatzy.rules.game_log import Player


def build_calendar_nodes(
    context: PageContext,
    player: Player,
    selected_day: date,
    month: date,
    get_month_route: Callable[[date], Route],
    make_day_action: Callable[[date], Action],
) -> tuple[Node, ...]:
    """Build the calendar of the month that contains `month`. Raises `ResultPendingError` or `StorageError`."""
    today = context.repository.get_today()
    earliest_day = today - timedelta(dice_rng.MAX_DAILY_AGE_DAYS - 1)
    month_start = month.replace(day=1)
    results_by_day = context.history.get_daily_results(month_start, month_start + timedelta(30))
    totals_by_day = context.history.get_daily_totals(player.person)

    def get_route_at_offset(offset: int) -> Route:
        year, month_index = divmod(month_start.year * 12 + month_start.month - 1 + offset, 12)
        return get_month_route(min(max(date(year, month_index + 1, 1), earliest_day), today))

    def build_day_cell(day: date) -> CalendarDay:
        daily_result = results_by_day[day].get(player.person)
        total = daily_result.total if daily_result else None
        is_late = bool(daily_result and daily_result.is_late)
        return CalendarDay(
            f"day {day.day}",
            make_day_action(day) if earliest_day <= day <= today else None,
            ", ".join(filter(None, (i18n.format_day(day), str(total or ""), _("Played late") * is_late))),
            role=ControlRole.CHOICE,
            is_on=day == selected_day,
            day_number=day.day,
            value_text="" if total is None else f"({total})" if is_late else str(total),
            is_today=day == today,
        )

    day_numbers = calendar.Calendar().monthdayscalendar(month_start.year, month_start.month)
    weeks = tuple(
        tuple(build_day_cell(month_start.replace(day=day)) if day else None for day in week) for week in day_numbers
    )
    return (
        build_stat_tiles(
            (i18n.format_number(daily.count_streak_days(today, totals_by_day)), _("Streak")),
            (i18n.format_number(daily.compute_longest_streak(totals_by_day)), _("Longest streak")),
            (str(max(filter(None, totals_by_day.values()), default="–")), _("Best")),
        ),
        build_stepper(i18n.format_month(month_start), get_route_at_offset),
        Calendar(tuple(i18n.get_weekday_names()), weeks),
    )
