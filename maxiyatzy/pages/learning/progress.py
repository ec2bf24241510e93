"""A person's progress: their rating, their costliest mistake patterns, and mistakes to retry."""

import statistics
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from maxiyatzy.coaching import mistake_patterns, puzzles, rating
from maxiyatzy.coaching.coach_service import ANALYZED_GAME_COUNT
from maxiyatzy.coaching.review import Review
from maxiyatzy.common import i18n
from maxiyatzy.common.i18n import _
from maxiyatzy.entities.notices import StorageError
from maxiyatzy.pages.components import position
from maxiyatzy.pages.core.builders import build_heading, build_line_chart, build_note, flatten_nodes
from maxiyatzy.pages.core.nodes import ChartPoint, LineChart, Node, Text
from maxiyatzy.pages.core.route import PageContext
from maxiyatzy.pages.learning.exercises import Exercise, build_exercise_list, get_puzzle_answers
from maxiyatzy.pages.learning.ladder import build_ladder_nodes
from maxiyatzy.repository.player_names import BOT_NAMES
from maxiyatzy.repository.query_cache import ResultPendingError
from maxiyatzy.repository.statistics import OptimalPlayStats
from maxiyatzy.rules import ruleset_text
from maxiyatzy.rules.catalog import DEFAULT_RULES
from maxiyatzy.rules.game_log import Player
from maxiyatzy.rules.ruleset import Ruleset
from maxiyatzy.text import mistake_text, player_text

ReviewedGames = list[tuple[str, int, Review]]  # (game id, the person's seat, review) for each game
_MAX_PATTERNS_SHOWN = 3
_AVERAGED_GAME_COUNT = 10


def build_progress_nodes(context: PageContext, player: Player) -> tuple[Node, ...]:
    reviewed_games = _load_reviewed_games(context, player)
    if reviewed_games is None:
        ladder_nodes = _build_rating_section(context, player, context.game.displayed_snapshot.setup.rules)
        return *ladder_nodes, Text(_("The coach is going through your games…"))
    if not reviewed_games:
        return _build_average_section(context, player)
    rules = reviewed_games[0][2].decisions[0].state.rules
    return flatten_nodes(
        _build_rating_section(context, player, rules) or _build_average_section(context, player),
        _build_pattern_section(reviewed_games),
        _build_mistake_section(context, player, reviewed_games),
    )


def get_rating_history(context: PageContext, player: Player, rules: Ruleset) -> list[float]:
    """Return `player`'s rating over time, or an empty list. Raises `ResultPendingError` or `StorageError`."""
    optimal_stats = context.coach.get_optimal_stats(rules)
    if optimal_stats is None:
        return []
    if player.bot:
        return [optimal_stats.bot_means[player.bot]]
    return rating.compute_rating_history(
        context.history.list_recent_accuracies(rules.id, player.person, rating.CHART_GAME_COUNT),
        optimal_stats.mean,
    )


def format_top_mistake_tip(context: PageContext, player: Player) -> str:
    """Return a one-sentence tip on `player`'s costliest mistake pattern, or "" if none is known yet."""
    with suppress(ResultPendingError, StorageError):
        for summary in mistake_patterns.find_mistake_patterns(
            [review for _game, _seat, review in _load_reviewed_games(context, player) or ()]
        ):
            return _("Next time: {tip}").format(tip=mistake_text.format_pattern_name_and_tip(summary.pattern)[1])
    return ""


def _build_rating_section(context: PageContext, player: Player, rules: Ruleset) -> tuple[Node, ...]:
    """Build the ladder by `player`'s rating under `rules`, or return () if they have none."""
    optimal_stats = context.coach.get_optimal_stats(rules)
    if not (optimal_stats and (rating_history := get_rating_history(context, player, rules))):
        return ()
    explanation_text = _(
        "Your rating is {points}. That is what you score in {rules} when your luck is average."
    ).format(points=round(rating_history[-1]), rules=player_text.format_ruleset_name(rules))
    return flatten_nodes(
        _build_ladder(context, player, rating_history[-1], optimal_stats),
        Text(explanation_text, is_centred=True),
        (build_heading(_("Your rating, game by game")), _build_rating_chart(rating_history, optimal_stats))
        if len(rating_history) > 1
        else None,
    )


def _build_average_section(context: PageContext, player: Player) -> tuple[Node, ...]:
    """Build the ladder by `player`'s recent mean score, for games that give no rating."""
    for category in context.history.list_played_categories(player.person):
        rules = ruleset_text.parse_ruleset(category.rules)
        optimal_stats = context.coach.get_optimal_stats(rules)
        if optimal_stats and (stats := context.history.get_statistics(category, player.person)):
            mean_total = statistics.fmean(stats.totals[-_AVERAGED_GAME_COUNT:])
            explanation_text = _("In your latest games of {rules}, you score about {points}.").format(
                points=round(mean_total), rules=player_text.format_ruleset_name(rules)
            )
            return (
                *_build_ladder(context, player, mean_total, optimal_stats),
                Text(explanation_text, is_centred=True),
                build_note(_("Play a game without hints to climb. With real dice, tap in every roll."), True),
            )
    default_stats = context.coach.get_optimal_stats(DEFAULT_RULES)
    return _build_ladder(context, player, None, default_stats) if default_stats else ()


def _build_ladder(
    context: PageContext, player: Player, points: float | None, optimal_stats: OptimalPlayStats
) -> tuple[Node, ...]:
    coloured_player = replace(player, colour=context.people.get_preferred_colour(player, context.preferences.current))
    return build_ladder_nodes(coloured_player, points, optimal_stats.bot_means)


def _build_rating_chart(rating_history: Sequence[float], optimal_stats: OptimalPlayStats) -> LineChart:
    """Chart `rating_history`, with a grid line at each bot's mean score in `optimal_stats`."""
    chart_points = [ChartPoint("", None, "", value=value) for value in rating_history]
    grid_lines = [
        (mean, f"{BOT_NAMES[level]} {i18n.format_number(mean)}") for level, mean in optimal_stats.bot_means.items()
    ]
    bottom_grid_lines = [(min(rating_history) - 5, "")] if min(rating_history) < grid_lines[0][0] else []
    spoken_text = (
        build_line_chart(chart_points, None, i18n.format_number).spoken_text
        + " "
        + ", ".join(label for _mean, label in grid_lines)
    )
    return LineChart(tuple(chart_points), (*bottom_grid_lines, *grid_lines), None, spoken_text)


def _build_pattern_section(reviewed_games: ReviewedGames) -> tuple[Node, ...]:
    pattern_nodes: list[Node] = []
    for summary in mistake_patterns.find_mistake_patterns([review for _game, _seat, review in reviewed_games])[
        :_MAX_PATTERNS_SHOWN
    ]:
        name, tip = mistake_text.format_pattern_name_and_tip(summary.pattern)
        pattern_nodes += (Text(name, is_bold=True), Text(tip), build_note(mistake_text.format_loss_and_trend(summary)))
    return flatten_nodes(build_heading(_("Habits")), pattern_nodes or Text(_("You have no bad habits. Well done!")))


def _build_mistake_section(context: PageContext, player: Player, reviewed_games: ReviewedGames) -> tuple[Node, ...]:
    unsolved_puzzles = puzzles.list_unsolved_mistake_puzzles(reviewed_games, get_puzzle_answers(context, player))
    exercises = [Exercise(puzzle, position.format_caption(puzzle.state)) for puzzle in unsolved_puzzles]
    played_move_texts = [
        position.format_played_move(puzzle.state, puzzle.played_choice)
        for puzzle in unsolved_puzzles
        if puzzle.played_choice
    ]
    introduction_text = _("These moves lost you the most points. Try them again, until you get them right.")
    introduction_node = (
        build_note(introduction_text) if unsolved_puzzles else Text(_("There is no mistake left to put right."))
    )
    return (
        build_heading(_("Mistakes")),
        introduction_node,
        *build_exercise_list(context, player, exercises, played_move_texts, "mistake"),
    )


def _load_reviewed_games(context: PageContext, player: Player) -> ReviewedGames | None:
    """Return the reviews of `player`'s latest games, or None while one is being computed.

    Games are submitted one at a time, so that a hint never waits for the whole batch.
    """
    query_cache = context.query_cache
    reviewed_games = []
    for game, seat in context.history.list_recent_games(player.person, ANALYZED_GAME_COUNT, context.coach.can_grade):
        try:
            review = query_cache.get_task_result(context.coach.request_analysis, game.log)[seat]
        except ResultPendingError:
            return None
        if not review.is_partial and not all(game.was_hinted(decision.state) for decision in review.decisions):
            reviewed_games.append((game.id, seat, review.with_losses_excused(game.was_hinted)))
    return reviewed_games
