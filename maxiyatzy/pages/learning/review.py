"""The Review pages: a finished game's grade, its costliest decisions to retry, and every decision."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from maxiyatzy.coaching import puzzles
from maxiyatzy.coaching.review import Decision, Review
from maxiyatzy.common import i18n
from maxiyatzy.common.i18n import _, ngettext
from maxiyatzy.entities.results import FLAWLESS_ACCURACY
from maxiyatzy.entities.saved_game import SavedGame
from maxiyatzy.game.rejections import RejectionCode
from maxiyatzy.game.senders import RemoteSender
from maxiyatzy.pages.components import position
from maxiyatzy.pages.core.actions import OpenRoute, ReplaceRoute
from maxiyatzy.pages.core.builders import (
    build_button_group,
    build_heading,
    build_line_chart,
    build_note,
    build_primary_button,
    build_stepper,
    flatten_nodes,
)
from maxiyatzy.pages.core.nodes import (
    Action,
    Button,
    ChartPoint,
    ControlRole,
    LineChart,
    ListItem,
    Node,
    Page,
    Spacer,
    Text,
)
from maxiyatzy.pages.core.route import PageContext, Route
from maxiyatzy.pages.learning import progress
from maxiyatzy.pages.learning.exercises import Exercise, QuizRoute
from maxiyatzy.pages.people.person import PersonRoute
from maxiyatzy.repository.query_cache import ResultPendingError
from maxiyatzy.rules.state import GameState
from maxiyatzy.text import narration, player_text

_MAX_MISTAKES_SHOWN = 3
_NOTABLE_LUCK_POINTS = 5


@dataclass(frozen=True)
class ReviewRoute(Route):
    """Reviews one seat, by default the first human's. The best moves are hidden, so that the player can retry them."""

    game: SavedGame
    seat: int | None = None

    def handle_page_open(self, context: PageContext) -> Action | None:
        context.game.commands.mark_reviewed(self.game.id)
        if self.game.id != context.game.saved_game.id:  # the session grades the active game
            context.coach.request_review(self.game)
        sender = context.front_end.sender
        sender_seat = (
            context.game.displayed_snapshot.find_seat(sender.person) if isinstance(sender, RemoteSender) else None
        )
        return None if sender_seat is None else ReplaceRoute(replace(self, seat=sender_seat))

    def build_page(self, context: PageContext) -> Page:
        players = self.game.players
        first_human_seat = next((seat for seat, player in enumerate(players) if not player.bot), 0)
        seat = first_human_seat if self.seat is None else self.seat % len(players)
        player = players[seat]
        player_stepper = build_stepper(
            player_text.format_player_name(player.name), lambda offset: replace(self, seat=seat + offset)
        )
        header = (player_stepper,) if len(players) > 1 else ()
        page = Page(_("Review"), header=header, initial_focus_id="decision 0", width_ems=44, min_height_ems=36)
        if not context.coach.supports_rules(self.game.log.setup.rules):
            return replace(page, body=(Text(player_text.format_rejection(RejectionCode.NO_COACH)),))
        try:
            review = context.query_cache.get_task_result(context.coach.request_analysis, self.game.log)[seat]
        except ResultPendingError:
            return replace(page, body=(Text(_("The coach is going through the game…")),))
        can_show_progress = player.person and context.can_open_route(PersonRoute)
        footer = build_button_group(
            Button("progress", OpenRoute(PersonRoute(player)), _("Progress")) if can_show_progress else None,
            build_primary_button("steps", OpenRoute(DecisionRoute(review)), _("Every move")),
        )
        tip = progress.format_top_mistake_tip(context, player) if can_show_progress else ""
        body = flatten_nodes(
            _build_grade_section(review),
            _build_chart_section(review),
            self._build_mistake_list(review, seat),
            Text(tip, "good") if tip else None,
        )
        return replace(page, body=body, footer=(footer,) if review.decisions else ())

    def _build_mistake_list(self, review: Review, seat: int) -> tuple[Node, ...]:
        mistake_indices = review.find_largest_mistakes(_MAX_MISTAKES_SHOWN)
        if not mistake_indices:
            return (Text(_("Every move was the best one.")),) if review.decisions else ()
        mistake_puzzles = (
            puzzles.build_puzzle_from_game(self.game.id, seat, review, index) for index in mistake_indices
        )
        exercises = tuple(Exercise(puzzle, _("Try it again")) for puzzle in mistake_puzzles)
        player = self.game.players[seat]
        mistake_items = (
            _build_mistake_item(
                review.decisions[index], f"decision {rank}", OpenRoute(QuizRoute(exercises[rank:], player))
            )
            for rank, index in enumerate(mistake_indices)
        )
        return (
            build_heading(_("These choices lost the most. Press one to try it again.")),
            *mistake_items,
            Spacer(0.3),
        )


@dataclass(frozen=True)
class DecisionRoute(position.PositionRoute):
    """Shows one decision of a reviewed game, with the scorecard as it was at the time."""

    review: Review
    decision_index: int = 0

    @property
    def state(self) -> GameState:
        return self.review.decisions[self.decision_index].state

    def build_page(self, context: PageContext) -> Page:
        review = self.review
        decision = review.decisions[self.decision_index]
        state = decision.state
        commentary = []
        with suppress(ResultPendingError):
            commentary = position.build_move_feedback(
                context.query_cache.get_task_result(context.coach.request_advice, state), decision.choice
            )
        keep_mask = position.get_keep_mask(state, decision.choice)
        body = position.build_position_nodes(state, commentary, keep_mask, decision.choice, decision.best_choice)
        if _is_review_complete_and_exact(review):
            summary_phrases = (
                _("Luck of the throw") + " " + i18n.format_number(decision.luck, shows_plus_sign=True),
                _("Heading for about {points}").format(points=round(decision.expected_total)),
            )
            body += (build_note(" · ".join(summary_phrases)),)
        else:
            body += (_build_no_breakdown_note(review),)
        return Page(
            _("Every move"),
            body,
            footer=(build_stepper(f"{self.decision_index + 1} / {len(review.decisions)}", self._get_route_at_offset),),
            initial_focus_id="next",
            paging_actions=(ReplaceRoute(self._get_route_at_offset(-1)), ReplaceRoute(self._get_route_at_offset(1))),
            width_ems=position.PAGE_WIDTH_EMS,
        )

    def _get_route_at_offset(self, offset: int) -> Route:
        return replace(self, decision_index=(self.decision_index + offset) % len(self.review.decisions))


def _is_review_complete_and_exact(review: Review) -> bool:
    return not (review.is_partial or review.is_approximate)


def _build_grade_section(review: Review) -> tuple[Node, ...]:
    if review.accuracy is None or not _is_review_complete_and_exact(review):
        return ()
    grade_thresholds = (
        (FLAWLESS_ACCURACY, _("A flawless game!")),
        (0.97, _("Excellent play!")),
        (0.92, _("Strong play.")),  # approximately the hard bot's accuracy
        (0.8, _("Good play!")),  # approximately the medium bot's accuracy
        (0, _("You can do better. Let’s see how!")),
    )
    grade_text = next(text for min_accuracy, text in grade_thresholds if review.accuracy >= min_accuracy)
    loss_text = ngettext(
        "You got {{total}}. Better choices were worth {count} more point.",
        "You got {{total}}. Better choices were worth {count} more points.",
        round(review.loss),
    ).format(total=review.total)
    loss_text = loss_text if round(review.loss) else _("You got {total}.").format(total=review.total)
    luck_text = _("The dice were about average.")
    if abs(review.luck) >= _NOTABLE_LUCK_POINTS:
        luck_text = _("Good luck added {points}.") if review.luck > 0 else _("Bad luck took {points}.")
    luck_text = luck_text.format(points=i18n.format_number(abs(review.luck)))
    return Text(grade_text, "ink", is_bold=True, scale=1.25), Text(f"{loss_text} {luck_text}")


def _build_chart_section(review: Review) -> tuple[Node, ...]:
    if review.accuracy is None or not _is_review_complete_and_exact(review):
        total_text = _("Final score") + f": {review.total}"
        return Text(total_text, "ink", is_bold=True, scale=1.25), _build_no_breakdown_note(review)
    return (
        _build_expected_score_chart(review, lambda index: OpenRoute(DecisionRoute(review, index))),
        build_note(
            _("The line shows the score that you were heading for. A perfect player gets about {points}.").format(
                points=round(review.optimal_mean)
            )
        ),
    )


def _build_no_breakdown_note(review: Review) -> Text:
    if review.is_partial:
        return build_note(_("The coach didn’t see all the dice, so it can’t say how much was luck."))
    return build_note(_("The coach has to guess with these rules, so it can’t say how much was luck."))


def _build_expected_score_chart(review: Review, make_point_action: Callable[[int], Action]) -> LineChart:
    costliest_indices = review.find_largest_mistakes(_MAX_MISTAKES_SHOWN)
    chart_points = [
        ChartPoint(
            f"point {index}",
            make_point_action(index),
            position.format_caption(decision.state),
            value=decision.expected_total,
            weight=decision.loss,
            is_marked=index in costliest_indices,
        )
        for index, decision in enumerate(review.decisions)
    ]
    return build_line_chart(chart_points, review.optimal_mean, i18n.format_number)


def _build_mistake_item(decision: Decision, item_id: str, action: Action) -> ListItem:
    state = decision.state
    caption = position.format_caption(state)
    played_move_text = position.format_played_move(state, decision.choice)
    loss_text = i18n.format_number(-max(round(decision.loss), 1))
    label = ". ".join((caption, narration.format_faces(state.dice), played_move_text, loss_text))
    dice = tuple(sorted(state.dice))
    return ListItem(
        item_id,
        action,
        label,
        role=ControlRole.LINE,
        name=caption,
        detail=played_move_text,
        value_text=loss_text,
        dice=dice,
    )
