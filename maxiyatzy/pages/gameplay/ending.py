"""The game-over page: the winner, an assessment of the score, and follow-up actions."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple

from maxiyatzy.common.i18n import _
from maxiyatzy.entities.notices import StorageError
from maxiyatzy.game import challenges
from maxiyatzy.game.commands import PlayAgain
from maxiyatzy.game.new_game_config import NewGameConfig
from maxiyatzy.game.result_summary import ResultSummary, build_result_summary
from maxiyatzy.game.senders import RemoteSender
from maxiyatzy.game.view import build_seat_views, list_seats_by_column
from maxiyatzy.pages.components import bot_avatars
from maxiyatzy.pages.components.game_actions import build_resume_action, build_start_action
from maxiyatzy.pages.components.sheet_nodes import build_footnotes, build_score_sheet, format_headings
from maxiyatzy.pages.core.actions import OpenRoute, SendCommand, bind_effect
from maxiyatzy.pages.core.builders import (
    build_button_group,
    build_note,
    build_primary_button,
    build_stat_tiles,
    flatten_nodes,
)
from maxiyatzy.pages.core.nodes import (
    Action,
    Button,
    LargeNumber,
    Node,
    Page,
    Podium,
    PodiumStep,
    Spacer,
    Text,
)
from maxiyatzy.pages.core.route import Capability, PageContext, Route
from maxiyatzy.pages.daily.today import TodayRoute
from maxiyatzy.pages.learning import progress
from maxiyatzy.pages.learning.review import ReviewRoute
from maxiyatzy.pages.records.achievement_list import KEEPSAKES
from maxiyatzy.pages.sharing import received_challenge
from maxiyatzy.pages.sharing.challenge import build_challenge_buttons
from maxiyatzy.pages.sharing.share_sheet import build_share_button
from maxiyatzy.repository.player_names import BOT_NAMES
from maxiyatzy.repository.query_cache import ResultPendingError
from maxiyatzy.rules import dice_rng
from maxiyatzy.rules.game_log import GameSetup, Player
from maxiyatzy.rules.seating import BOT_LEVELS
from maxiyatzy.solver.advice import EQUIVALENCE_TOLERANCE
from maxiyatzy.text import bot_text, highlight_text, narration, player_text


class ResultTier(IntEnum):
    """Quality tier of a result. Each value is the tier's minimum score, as a percentage of optimal play's mean."""

    POOR = 0
    FAIR = 60
    GOOD = 90
    EXCELLENT = 110


class ResultEvaluation(NamedTuple):
    """The facts about a result that determine the size of its celebration."""

    is_new_best: bool
    tier: ResultTier
    beaten_fraction: float  # fraction of optimal-play games with a lower score


@dataclass(frozen=True)
class EndingRoute(Route):
    """The active game's ending. Records are hidden until the totals have counted up and the queries have completed."""

    freezes_queries = True
    count_up_progress: float = 1  # animation progress, as a fraction of the highest total

    def handle_page_open(self, context: PageContext) -> None:
        if context.game.displayed_snapshot.setup.day:  # the page offers to resume a suspended game
            context.repository.refresh_suspended_games()

    def build_page(self, context: PageContext) -> Page:
        return _EndingPageBuilder(self, context).build_page()


def evaluate_result(context: PageContext) -> ResultEvaluation:
    """Evaluate the finished active game. Raises `ResultPendingError` until the records have been read."""
    is_new_best = False
    with suppress(StorageError):
        game = context.game.displayed_snapshot.saved_game
        is_new_best = bool(build_result_summary(game, context.query_cache).new_best_seats)
    builder = _EndingPageBuilder(EndingRoute(), context)
    return ResultEvaluation(is_new_best, builder.tier, builder.beaten_fraction)


class _EndingPageBuilder:
    """Evaluates a finished game and builds its ending page."""

    def __init__(self, route: EndingRoute, context: PageContext) -> None:
        self._context = context
        self._snapshot = snapshot = context.game.displayed_snapshot
        self._seats = seats = build_seat_views(context.game, snapshot.log)
        self._count_up_total = round(max(seat.total for seat in seats) * route.count_up_progress)
        self._optimal_stats = context.coach.get_optimal_stats(snapshot.setup.rules)
        self._reviews = received_challenge.get_challenge_reviews(context, snapshot.log)
        human_seats = (
            seat
            for seat, player in enumerate(snapshot.setup.players)
            if player.person and snapshot.state.is_record_eligible(seat)
        )
        self._best_total = max((seats[seat].scorecard.total for seat in human_seats), default=None)
        self.beaten_fraction = (
            self._optimal_stats.get_fraction_below(self._best_total or 0) if self._optimal_stats else 0
        )
        self.result_summary = ResultSummary()
        self._is_revealed = route.count_up_progress == 1
        try:
            if not context.is_remote:
                self.result_summary = build_result_summary(snapshot.saved_game, context.query_cache)
        except ResultPendingError:
            self._is_revealed = False
        except StorageError:
            pass  # the error is already reported as a notice

    @property
    def tier(self) -> ResultTier:
        """The result's tier. A human's multiplayer win is at least `GOOD`, whatever the score."""
        seats = self._seats
        score_percentage = (
            100 * self._best_total / self._optimal_stats.mean
            if self._optimal_stats and self._best_total is not None
            else ResultTier.FAIR
        )
        has_won = len(seats) > 1 and any(seat.rank == 1 and seat.player.person for seat in seats)
        return max(tier for tier in ResultTier if tier <= score_percentage or (has_won and tier is ResultTier.GOOD))

    def build_page(self) -> Page:
        feedback_nodes = (
            text_node if self._is_revealed else replace(text_node, visibility="invisible")
            for text_node in (*self._iter_seat_details(), *self._iter_highlights(), *self._iter_score_feedback())
        )
        return Page(
            self._format_title(),
            flatten_nodes(
                self._build_totals(), feedback_nodes, self._build_scorecards(), self._iter_footnotes(), Spacer(0.4)
            ),
            footer=flatten_nodes(self._build_rematch_status(), build_button_group(*self._iter_buttons())),
            initial_focus_id="again",
            is_ready=self._is_revealed,
            width_ems=25,
            leaves_island_visible=True,
        )

    def _format_title(self) -> str:
        if len(self._seats) > 1:
            return narration.format_winner(self._seats) if self._is_revealed else _("Final score")
        if self._is_revealed and self.result_summary.new_best_seats:
            return _("A new record!")
        titles_by_tier = (
            {ResultTier.GOOD: _("A fine game!"), ResultTier.EXCELLENT: _("A splendid game!")}
            if self._is_revealed
            else {}
        )
        return titles_by_tier.get(self.tier, _("Final score"))

    def _build_totals(self) -> tuple[Node, ...]:
        seats = self._seats
        if len(seats) > 1:
            return (self._build_podium(),)
        has_stars = self.tier is ResultTier.EXCELLENT or (
            bool(self.result_summary.new_best_seats) and self.tier > ResultTier.POOR
        )
        return (LargeNumber(str(self._count_up_total), has_stars=self._is_revealed and has_stars),)

    def _build_scorecards(self) -> tuple[Node, ...]:
        """Build the finished sheet, and the parts of a solo score, unless the play screen's sheet is visible."""
        if self._context.has_capability(Capability.SHOW_SHEET_BESIDE_ENDING):
            return ()
        scorecard = self._seats[0].scorecard
        score_parts = build_stat_tiles(
            (str(scorecard.upper_sum), _("Upper sum")),
            (f"+ {scorecard.bonus}", _("Bonus")),
            (f"+ {scorecard.total - scorecard.upper_sum - scorecard.bonus}", _("The lower rows")),
        )
        sheet = build_score_sheet(self._seats)
        return (sheet,) if len(self._seats) > 1 else (score_parts, sheet)

    def _build_podium(self) -> Podium:
        """Build a step for each seat, in column order. The steps grow together, and each stops at its total."""
        seats = self._seats
        headings = format_headings(seats)
        top_total = max(seat.total for seat in seats) or 1
        steps = []
        for seat_index in list_seats_by_column(seats):
            seat = seats[seat_index]
            total = min(seat.total, self._count_up_total)
            steps.append(
                PodiumStep(
                    headings[seat_index],
                    f"({total})" if seat.is_unranked or seat.has_dropped_out else str(total),
                    (total / top_total) ** 2,  # exaggerates the differences
                    seat.player.colour,
                    bot_avatars.AVATAR_BY_LEVEL.get(seat.player.bot),
                    is_highlighted=self._is_revealed and seat.rank == 1,
                )
            )
        return Podium(tuple(steps), narration.format_standings(seats))

    def _iter_seat_details(self) -> Iterator[Text]:
        """Yield the evening's wins, or in a challenge each player's luck and skill."""
        names = [narration.format_seat_name(seat) for seat in self._seats]
        if series_tally := self.result_summary.series:
            win_counts = ", ".join(f"{name} {wins}" for name, wins in zip(names, series_tally.wins, strict=True))
            yield Text(_("Wins tonight: {wins}").format(wins=win_counts), "good", is_bold=True, is_centred=True)
        for name, review in zip(names, self._reviews or (), strict=False):
            yield Text(f"{name}: {received_challenge.format_luck_and_skill(review)}", is_small=True, is_centred=True)

    def _iter_highlights(self) -> Iterator[Text]:
        if len(self._snapshot.setup.players) > 1:
            highlights = (
                *highlight_text.format_highlights(self._snapshot.state, self._seats),
                self._format_luck_and_skill(),
            )
            yield from (Text(line, "ink", is_small=True, scale=1.08, is_centred=True) for line in highlights if line)

    def _format_luck_and_skill(self) -> str:
        """Return a sentence naming the luckiest and the most skilful player, or "" if unavailable.

        Bots are compared only if there is at most one human. An assisted player is never named as the most skilful.
        """
        snapshot = self._snapshot
        coach = self._context.coach
        human_seats = [seat for seat, player in enumerate(snapshot.setup.players) if not player.bot]
        compared_seats = human_seats if len(human_seats) > 1 else range(len(self._seats))
        if snapshot.state.has_ended_early or not coach.can_grade(snapshot.setup.rules):
            return ""
        try:
            reviews = self._context.query_cache.get_task_result(coach.request_analysis, snapshot.log)
        except ResultPendingError:
            return ""
        compared_seats = [seat for seat in compared_seats if not snapshot.state.has_dropped_out(seat)]
        if len(compared_seats) < 2 or any(reviews[seat].is_partial for seat in compared_seats):
            return ""
        luckiest_seat = max(compared_seats, key=lambda seat: reviews[seat].luck)
        best_seat, runner_up_seat, *_other_seats = sorted(compared_seats, key=lambda seat: reviews[seat].loss)
        is_unassisted = best_seat not in snapshot.saved_game.assisted_seats | snapshot.state.seating.assisted_seats
        has_clear_lead = reviews[runner_up_seat].loss - reviews[best_seat].loss > EQUIVALENCE_TOLERANCE
        return highlight_text.format_luck_and_skill(
            self._seats[luckiest_seat], self._seats[best_seat] if is_unassisted and has_clear_lead else None
        )

    def _iter_score_feedback(self) -> Iterator[Text]:
        """Yield texts that compare the score with optimal play and with the player's personal best."""
        summary = self.result_summary
        game = self._snapshot.saved_game
        has_single_human = sum(not player.bot for player in game.players) == 1
        if has_single_human and self.tier is ResultTier.POOR and not summary.new_best_seats:
            yield Text(_("Not your game this time. The next one has new dice!"), "good", is_bold=True, is_centred=True)
        elif has_single_human and self._optimal_stats and self._best_total is not None:
            feedback_text = _("A perfect player gets about {points}.").format(points=round(self._optimal_stats.mean))
            if beaten_game_count := round(self.beaten_fraction * 100):
                feedback_text = _("{points} beats a perfect player in {count} games of 100.")
                feedback_text = feedback_text.format(points=self._best_total, count=beaten_game_count)
            yield Text(feedback_text, "good", is_bold=True, is_small=True, scale=1.08, is_centred=True)
        if len(self._seats) > 1 and summary.new_best_seats:
            feedback_text = _("A new personal best: {names}").format(
                names=self._format_seat_names(summary.new_best_seats)
            )
            yield Text(feedback_text, is_bold=True, is_centred=True)
        elif len(self._seats) == 1 and summary.previous_bests:
            feedback_text = _("Best assisted game: {points}") if game.assisted_seats else _("Best so far: {points}")
            best_total = max(self._snapshot.state.scorecard.total, summary.previous_bests[0] or 0)
            yield Text(feedback_text.format(points=best_total), is_bold=True, is_centred=True)
        if (
            has_single_human
            and not self._context.is_remote
            and self._context.coach.can_grade(self._snapshot.setup.rules)
        ):
            player = next(player for player in game.players if not player.bot)
            if tip := progress.format_top_mistake_tip(self._context, player):
                yield Text(tip, "ink", is_small=True, is_centred=True)
        if head_to_head_text := received_challenge.build_head_to_head_text(self._context, self._snapshot.setup):
            yield replace(head_to_head_text, is_centred=True)
        if next_bot_level := self._find_next_bot_level():
            feedback_text = (
                _("Try {name} next!").format(name=BOT_NAMES[next_bot_level])
                + " "
                + bot_text.format_bot_description(next_bot_level)
            )
            yield Text(feedback_text, "ink", is_small=True, is_centred=True)
        if summary.streak:
            yield Text(player_text.format_streak(summary.streak), "good", is_bold=True, is_centred=True)
        if not self._context.is_remote and (
            achievements := self._context.session.achievements.list_achievements_unlocked_at(game.finished_at)
        ):
            keepsake_names = ", ".join(KEEPSAKES[achievement].name() for achievement in achievements)
            yield Text(_("New on the island: {things}").format(things=keepsake_names), is_small=True, is_centred=True)

    def _iter_footnotes(self) -> Iterator[Text]:
        game = self._snapshot.saved_game
        setup = self._snapshot.setup
        if footnote_node := build_footnotes(self._seats, self._snapshot.state, is_centred=True):
            yield footnote_node
        if game.is_replay and setup.kind.is_record_eligible and not self._snapshot.state.has_ended_early:
            yield build_note(_("A replay sets no record."), is_centred=True)
        elif setup.challenge:  # the two played separately, so neither knows whether the other was assisted
            assisted_seats = game.assisted_seats | ({challenges.RIVAL_SEAT} if setup.challenge.was_assisted else set())
            if assisted_seats:
                yield build_note(
                    _("Assisted") + ": " + self._format_seat_names(tuple(sorted(assisted_seats))), is_centred=True
                )
        if setup.day:
            yield build_note(player_text.format_daily_title(setup.day), is_centred=True)

    def _find_next_bot_level(self) -> str:
        """Return the bot level above the strongest bot that finished the game.

        Returns "" unless a person outranked every such bot and a higher level exists.
        """
        bot_seats = [seat for seat in self._seats if seat.player.bot and not seat.has_dropped_out]
        if not bot_seats or self._context.is_remote or self._snapshot.state.has_ended_early:
            return ""
        strongest_bot_seat = max(bot_seats, key=lambda seat: BOT_LEVELS.index(seat.player.bot))
        has_person_beaten_all_bots = any(
            seat.player.person and seat.rank < min(bot.rank for bot in bot_seats) for seat in self._seats
        )
        return (
            next(iter(BOT_LEVELS[BOT_LEVELS.index(strongest_bot_seat.player.bot) + 1 :]), "")
            if has_person_beaten_all_bots
            else ""
        )

    def _format_seat_names(self, seat_indices: tuple[int, ...]) -> str:
        return ", ".join(narration.format_seat_name(self._seats[seat]) for seat in seat_indices)

    def _build_rematch_status(self) -> Text | None:
        sender = self._context.front_end.sender
        if not (isinstance(sender, RemoteSender) and sender.person in self._snapshot.rematch_votes):
            return None
        pending_voter_names = ", ".join(
            player_text.format_player_name(player.name)
            for player in self._context.game.create_validator(self._snapshot).pending_rematch_voters
        )
        return build_note(
            _("A new game begins when everyone is ready. Waiting for {names}.").format(names=pending_voter_names), True
        )

    def _iter_buttons(self) -> Iterator[Button]:
        context = self._context
        snapshot = self._snapshot
        setup = snapshot.setup
        # Opening the review makes Undo affect record eligibility, so spectators can't open it.
        if context.coach.supports_rules(setup.rules) and snapshot.log.has_rolls and not context.is_spectator:
            yield Button("review", OpenRoute(ReviewRoute(snapshot.saved_game)), _("Review"))
        if context.has_capability(Capability.SHARE):
            yield from build_challenge_buttons(snapshot.saved_game) or [build_share_button(snapshot.saved_game)]
        if not context.is_remote:
            if setup.day and not snapshot.saved_game.is_replay:
                yield Button("daily", OpenRoute(TodayRoute(snapshot.current_player, setup.day)), _("Compare"))
            if setup.day and context.repository.suspended_games:
                yield build_primary_button(
                    "again", build_resume_action(context.repository.suspended_games[0]), _("Back to your game")
                )
                return
        if next_bot_level := self._find_next_bot_level():
            label = _("Play {name}").format(name=BOT_NAMES[next_bot_level])
            yield Button(
                "next rival",
                bind_effect(_start_game_against_bot, setup, next_bot_level),
                label,
                avatar=bot_avatars.AVATAR_BY_LEVEL[next_bot_level],
            )
        if context.game.create_validator(snapshot).get_rejection_reason(PlayAgain(), context.front_end.sender) is None:
            label = _("Challenge back") if setup.challenge else _("New game")
            label = _("Play again") if setup.kind.allows_joining else label
            yield build_primary_button(
                "again", SendCommand(PlayAgain(), snapshot), _("Rematch") if len(setup.players) > 1 else label
            )


def _start_game_against_bot(_context: PageContext, previous_setup: GameSetup, bot_level: str) -> Action:
    human_players = tuple(player for player in previous_setup.players if player.person)
    return build_start_action(
        NewGameConfig(
            previous_setup.rules, (*human_players, Player("", bot=bot_level)), previous_setup.real_dice
        ).build_setup(dice_rng.generate_seed())
    )
