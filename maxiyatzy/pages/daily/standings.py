"""Daily and weekly standings of the stored people. A sole person is ranked against the bots."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import date, timedelta

from maxiyatzy.coaching.daily_scores import POINTS_PER_PUZZLE, DailyScore
from maxiyatzy.coaching.puzzles import DAILY_PUZZLE_COUNT
from maxiyatzy.common import i18n
from maxiyatzy.common.i18n import _
from maxiyatzy.entities.results import DailyResult
from maxiyatzy.pages.components import bot_avatars
from maxiyatzy.pages.core.builders import build_heading, build_note, build_score_item, flatten_nodes, get_result_mark
from maxiyatzy.pages.core.nodes import Action, ControlRole, ListItem, Node, ResultMark, Text
from maxiyatzy.pages.core.route import PageContext
from maxiyatzy.pages.learning.exercises import get_puzzle_answers
from maxiyatzy.repository.player_names import BOT_NAMES
from maxiyatzy.repository.query_cache import ResultPendingError
from maxiyatzy.rules.catalog import DEFAULT_RULES
from maxiyatzy.rules.game_log import Player
from maxiyatzy.text import player_text

ScoresByParticipant = dict[str, DailyScore]  # keyed by person id or bot level


def build_day_standings(
    context: PageContext, day: date, selected_player: Player, make_player_action: Callable[[Player], Action]
) -> tuple[Node, ...]:
    """Build the score to beat on `day`, and an item for everyone. Raises `ResultPendingError` or `StorageError`."""
    scores_by_participant = _get_all_scores(context, day)
    totals = {key: score.total for key, score in scores_by_participant.items() if score.total is not None}
    person_ids = [person.id for person in context.people.active_people] or [selected_player.person]

    def build_day_item(participant_id: str) -> ListItem:
        item = _build_ranked_item(context, participant_id, totals, "day")
        if participant_id not in person_ids:
            return item
        player = _get_player(context, participant_id)
        score = scores_by_participant.get(participant_id, DailyScore(None, None, None))
        detail = (
            _("Not played yet")
            if score.total is None
            else format_day_score(DailyScore(None, score.skill_score, None, score.is_late))
        )
        puzzles_text = _("Puzzles {count}").format(count=score.puzzles_correct or 0)
        return replace(
            item,
            action=make_player_action(player) if len(person_ids) > 1 else None,
            label=", ".join(filter(None, (item.label, detail, puzzles_text))),
            role=ControlRole.CHOICE,
            is_on=len(person_ids) > 1 and participant_id == selected_player.person,
            detail=detail,
            dots=_get_puzzle_marks(context, day, player),
        )

    participant_ids = sorted(dict.fromkeys([*person_ids, *totals]), key=lambda key: -totals.get(key, -1))
    headline = (
        _("Score to beat: {points}").format(points=max(totals.values()))
        if totals
        else _("Be the first to play today’s game!")
    )
    return flatten_nodes(
        Text(headline, "ink", is_bold=True, scale=1.3),
        build_note(_("Press your name, and then play. The dots show today’s five puzzles."))
        if len(person_ids) > 1
        else None,
        map(build_day_item, participant_ids),
    )


def build_week_standings(context: PageContext, day: date) -> tuple[Node, ...]:
    """Build the standings of `day`'s week, which starts on Monday. They are empty if no other day has scores."""
    monday = day - timedelta(day.weekday())
    last_day = min(monday + timedelta(6), context.repository.get_today())
    scores_by_day = {
        week_day: _get_all_scores(context, week_day) for week_day in context.history.get_daily_results(monday, last_day)
    }
    points_by_participant: Counter[str] = Counter()
    for scores in scores_by_day.values():
        points_by_participant.update(
            {
                participant_id: _exclude_late_game(score).points
                for participant_id, score in scores.items()
                if _exclude_late_game(score).points
            }
        )
    if not any(scores for week_day, scores in scores_by_day.items() if week_day != day) or not points_by_participant:
        return ()
    points_note = _("Each day adds your score, your points for skill, and {points} for each puzzle.")
    return (
        build_heading(_("The week")),
        *(
            _build_ranked_item(context, participant_id, points_by_participant, "week")
            for participant_id, _points in points_by_participant.most_common()
        ),
        build_note(points_note.format(points=POINTS_PER_PUZZLE)),
    )


def get_human_scores(context: PageContext, day: date) -> ScoresByParticipant:
    optimal_stats = context.coach.get_optimal_stats(DEFAULT_RULES)

    def build_daily_score(daily_result: DailyResult) -> DailyScore:
        skill_score = (
            None
            if daily_result.accuracy is None or optimal_stats is None
            else round(daily_result.accuracy * optimal_stats.mean)
        )
        return DailyScore(
            daily_result.total,
            skill_score,
            daily_result.puzzles_correct if daily_result.puzzles_attempted else None,
            daily_result.is_late,
        )

    person_ids = {person.id for person in context.people.active_people} or {context.people.default_player.person}
    results_by_person = context.history.get_daily_results(day, day)[day]
    return {
        participant_id: build_daily_score(daily_result)
        for participant_id, daily_result in results_by_person.items()
        if participant_id in person_ids
    }


def get_bot_scores(context: PageContext, day: date) -> ScoresByParticipant:
    """Return the bots' scores for `day`, or an empty dict while they are being computed."""
    try:
        return context.query_cache.get_task_result(context.coach.request_bot_daily_scores, day)
    except ResultPendingError:
        return {}


def format_day_score(score: DailyScore) -> str:
    score_phrases = (
        "" if score.total is None else _("Score {points}").format(points=score.total),
        "" if score.skill_score is None else _("Skill {points}").format(points=i18n.format_number(score.skill_score)),
        "" if score.puzzles_correct is None else _("Puzzles {count}").format(count=score.puzzles_correct),
        _("Played late") * score.is_late,
    )
    return " · ".join(filter(None, score_phrases))


def _get_all_scores(context: PageContext, day: date) -> ScoresByParticipant:
    """Return the humans' scores for `day`, plus the bots' if the only active person has a total.

    Showing the bots' scores earlier would reveal how good the dice are.
    """
    human_scores = get_human_scores(context, day)
    completed_scores = [score for score in human_scores.values() if score.total is not None]
    if len(context.people.active_people) > 1 or not completed_scores:
        return human_scores
    return human_scores | {
        bot_level: bot_score._replace(is_late=completed_scores[0].is_late)
        for bot_level, bot_score in get_bot_scores(context, day).items()
    }


def _exclude_late_game(score: DailyScore) -> DailyScore:
    return DailyScore(None, None, score.puzzles_correct) if score.is_late else score


def _get_player(context: PageContext, participant_id: str) -> Player:
    if participant_id in BOT_NAMES:
        return Player(BOT_NAMES[participant_id], bot=participant_id)
    person = context.people.people_by_id.get(participant_id)
    return person.player if person else context.people.default_player


def _get_puzzle_marks(context: PageContext, day: date, player: Player) -> tuple[ResultMark, ...]:
    """Return the result of `player` in each puzzle of `day`. Only today's puzzles are computed, so others give ()."""
    if day != context.repository.get_today():
        return ()
    answers = get_puzzle_answers(context, player)
    try:
        puzzles = context.query_cache.get_task_result(context.coach.request_daily_puzzles, day)
    except ResultPendingError:
        return (get_result_mark(None),) * DAILY_PUZZLE_COUNT
    return tuple(get_result_mark(answers.get(puzzle.key)) for puzzle in puzzles)


def _build_ranked_item(
    context: PageContext, participant_id: str, points_by_participant: Mapping[str, int], id_prefix: str
) -> ListItem:
    """Build the item of `participant_id`, which has no rank or value unless it is in `points_by_participant`."""
    player = _get_player(context, participant_id)
    name = player_text.format_player_name(player.name)
    points = points_by_participant.get(participant_id)
    item = build_score_item(
        f"{id_prefix} of {name}",
        None,
        name,
        "",
        points or 0,
        0 if points is None else 1 + sum(other_points > points for other_points in points_by_participant.values()),
        "" if player.bot else context.game.seats.get_dice_colour(player),
        avatar=bot_avatars.AVATAR_BY_LEVEL.get(player.bot),
    )
    return replace(item, label=name, value_text="–") if points is None else item
