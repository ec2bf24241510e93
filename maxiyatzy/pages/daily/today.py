"""The Today page: the daily game, the five daily puzzles and everyone's results."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date

from maxiyatzy.coaching.daily_scores import DailyScore
from maxiyatzy.common import i18n
from maxiyatzy.common.i18n import _
from maxiyatzy.entities.notices import StorageError
from maxiyatzy.entities.results import TotalsByDay
from maxiyatzy.game import daily
from maxiyatzy.game.new_game_config import NewGameConfig
from maxiyatzy.pages.components.copy_button import CopyingRoute
from maxiyatzy.pages.components.game_actions import build_start_action
from maxiyatzy.pages.components.person_selector import resolve_player
from maxiyatzy.pages.core.actions import OpenRoute, ReplaceRoute, ScrollTo, ShowError
from maxiyatzy.pages.core.builders import (
    build_button_group,
    build_note,
    build_primary_button,
    flatten_nodes,
)
from maxiyatzy.pages.core.nodes import Action, Button, ControlRole, Node, Page, Text
from maxiyatzy.pages.core.route import PageContext
from maxiyatzy.pages.daily import calendar_tab, standings
from maxiyatzy.pages.learning.exercises import Exercise, QuizRoute, get_puzzle_answers
from maxiyatzy.repository.query_cache import ResultPendingError
from maxiyatzy.rules import dice_rng
from maxiyatzy.rules.game_log import Player
from maxiyatzy.text import player_text


@dataclass(frozen=True)
class TodayRoute(CopyingRoute):
    """Shows the daily page, whose buttons act for `player`. If `day` is None, it shows the current date."""

    player: Player | None = None
    day: date | None = None
    month: date | None = None  # if set, the calendar of this month is shown in place of the standings

    def handle_page_open(self, context: PageContext) -> Action:
        context.coach.review_ungraded_games()
        context.preferences.update_settings(today_seen=context.repository.get_today().isoformat())
        default_player = NewGameConfig.from_settings(context.preferences.current, context.people).get_solo_player(
            context.people
        )
        return ReplaceRoute(replace(self, player=self.player or default_player))

    def build_page(self, context: PageContext) -> Page:
        today = context.repository.get_today()
        day = self.day or today
        player = resolve_player(context, self.player)
        day_score, has_seen_dice = None, False
        # The game is playable without these results; storage determines later whether it was a first attempt.
        with suppress(ResultPendingError, StorageError):
            has_seen_dice = context.history.has_played_seed(player.person, dice_rng.derive_daily_seed(day))
            day_score = standings.get_human_scores(context, day).get(player.person)
        copy_button = None
        if day_score and day_score.total is not None:
            standings.get_bot_scores(context, day)  # prefetch, so that the scores are ready when the button is pressed
            copy_button = self.build_copy_button(
                "copy", _("Copy result"), self._format_result(context, player, day, day_score)
            )
        puzzles_button = self._build_puzzles_button(context, player) if day == today else None
        calendar_action = (ReplaceRoute(replace(self, month=None if self.month else day)), ScrollTo())
        calendar_button = Button(
            "calendar", calendar_action, _("Calendar"), role=ControlRole.SWITCH, is_on=bool(self.month)
        )
        play_button = _build_play_button(context, player, day, has_seen_dice)
        return Page(
            _("Today") if day == today else i18n.format_day(day),
            context.build_nodes_when_loaded(lambda: self._build_body(context, player, day)),
            footer=(build_button_group(calendar_button, copy_button, puzzles_button, play_button),),
            initial_focus_id="play",
            width_ems=34,
            min_height_ems=24,
        )

    def _build_body(self, context: PageContext, player: Player, day: date) -> tuple[Node, ...]:
        if self.month:
            return calendar_tab.build_calendar_nodes(
                context,
                player,
                day,
                self.month,
                lambda month: replace(self, month=month),
                lambda selected_day: (ReplaceRoute(TodayRoute(player, selected_day)), ScrollTo()),
            )
        today = context.repository.get_today()
        rule_text = _("Everyone gets the same dice today. There are no hints, and only the first try counts.")
        late_text = _("You can play a day that you missed. It doesn’t count for your streak or for the week.")
        totals_by_day = context.history.get_daily_totals(player.person)
        streak_days = daily.count_streak_days(today, totals_by_day)
        return flatten_nodes(
            standings.build_day_standings(
                context, day, player, lambda selected_player: ReplaceRoute(TodayRoute(selected_player, self.day))
            ),
            build_note(rule_text if day == today else late_text) if day not in totals_by_day else None,
            Text(player_text.format_streak(streak_days), "good", is_bold=True) if streak_days else None,
            standings.build_week_standings(context, day),
        )

    def _build_puzzles_button(self, context: PageContext, player: Player) -> Button:
        """Build the button that opens the daily puzzles at the first one that `player` hasn't answered."""
        try:
            puzzles = context.query_cache.get_task_result(
                context.coach.request_daily_puzzles, context.repository.get_today()
            )
            answers = get_puzzle_answers(context, player)
        except ResultPendingError:
            return Button("puzzles", ShowError(_("The coach is choosing today’s puzzles…")), _("Puzzles"))
        puzzle_keys = tuple(puzzle.key for puzzle in puzzles)
        title_template = _("Puzzle {number}")
        exercises = [
            Exercise(puzzle, title_template.format(number=number), daily_puzzle_keys=puzzle_keys)
            for number, puzzle in enumerate(puzzles, 1)
        ]
        unanswered_exercises = [exercise for exercise in exercises if exercise.puzzle.key not in answers]
        return Button("puzzles", OpenRoute(QuizRoute(tuple(unanswered_exercises or exercises), player)), _("Puzzles"))

    def _format_result(self, context: PageContext, player: Player, day: date, day_score: DailyScore) -> str:
        totals_by_day: TotalsByDay = {}
        with suppress(ResultPendingError, StorageError):
            totals_by_day = context.history.get_daily_totals(player.person)
        return format_shared_result(
            day,
            day_score,
            standings.get_bot_scores(context, day),
            0 if day_score.is_late else daily.count_streak_days(day, totals_by_day),
        )


def format_shared_result(day: date, day_score: DailyScore, bot_scores: dict[str, DailyScore], streak_days: int) -> str:
    """Format `day_score`, its comparison with `bot_scores`, and `streak_days` as a chat message.

    It omits rows and dice, so it gives no advantage to other players.
    """
    total = day_score.total or 0
    outcome_symbols = "".join(
        "🟩" if total > (bot_score.total or 0) else "🟨" if total == bot_score.total else "⬜"
        for bot_score in bot_scores.values()
    )
    lines = (
        f"🎲 {_('Maxi Yatzy')} · {player_text.format_daily_title(day)}",
        standings.format_day_score(day_score),
        _("Bots beaten: {marks}").format(marks=outcome_symbols) + (" · 🟨 " + _("a tie")) * ("🟨" in outcome_symbols)
        if outcome_symbols
        else "",
        player_text.format_streak(streak_days) if streak_days > 1 else "",
    )
    return "\n".join(filter(None, lines))


def _build_play_button(context: PageContext, player: Player, day: date, has_seen_dice: bool) -> Button:
    setup = daily.build_daily_setup(day, player)
    label = _("Play again for fun") if has_seen_dice else _("Daily game")
    if daily.find_started_daily_attempt(setup, [context.game.saved_game, *context.repository.suspended_games]):
        label = _("Continue")
    return build_primary_button("play", build_start_action(setup), label)
