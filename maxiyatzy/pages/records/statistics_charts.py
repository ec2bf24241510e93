"""Charts of a player's statistics and of the distribution of rolled faces."""

from collections.abc import Iterator, Sequence

from maxiyatzy.common import i18n
from maxiyatzy.common.i18n import _, ngettext
from maxiyatzy.pages.core.builders import build_heading, build_line_chart, build_note, build_stat_tiles
from maxiyatzy.pages.core.nodes import Bar, BarChart, ChartPoint, Gauge, Node
from maxiyatzy.repository.statistics import FaceDistribution, OptimalPlayStats, PlayerStatistics
from maxiyatzy.rules.catalog import DEFAULT_RULES
from maxiyatzy.rules.rows import FACES
from maxiyatzy.rules.ruleset import Ruleset
from maxiyatzy.text.player_text import format_row_name


def iter_statistics_nodes(
    rules: Ruleset, stats: PlayerStatistics, optimal_stats: OptimalPlayStats | None
) -> Iterator[Node]:
    yield build_stat_tiles(
        (i18n.format_number(stats.game_count), _("Games")),
        (i18n.format_number(stats.mean), _("Average")),
        (str(stats.best_total), _("Best")),
        (i18n.format_percent(stats.bonus_rate), _("Bonus")),
    )
    yield build_heading(_("Your scores, game by game"))
    chart_points = [ChartPoint("", None, "", value=total) for total in stats.totals]
    yield build_line_chart(chart_points, optimal_stats.mean if optimal_stats else None, i18n.format_number)
    if optimal_stats:
        template = _("The dashed line is what a perfect player gets: about {points}.")
        yield build_note(template.format(points=round(optimal_stats.mean)))
    yield build_heading(_("How often you got each score"))
    yield _build_bar_chart(
        [
            Bar(game_count, i18n.format_number(game_count), f"{bucket_start}+")
            for bucket_start, game_count in stats.histogram.items()
        ]
    )
    if optimal_stats:
        yield build_heading(_("Your points in each row, and a perfect player’s"))
        yield from _iter_row_mean_gauges(rules, stats, optimal_stats)


def build_fairness_charts(human_distribution: FaceDistribution, bot_distribution: FaceDistribution) -> tuple[Node, ...]:
    explanation_text = _(
        "How often each number has come up. With fair dice, the bars nearly always end between the dashed lines."
    )
    nodes: list[Node] = [build_note(explanation_text)]
    for group_label, face_distribution in ((_("People"), human_distribution), (_("Bots"), bot_distribution)):
        dice_count = sum(face_distribution.counts)
        nodes.append(
            build_heading(f"{group_label}: {i18n.format_number(dice_count)} " + ngettext("die", "dice", dice_count))
        )
        bars = [
            Bar(face_count, i18n.format_number(face_count), format_row_name(row.id, DEFAULT_RULES), face)
            for face_count, row, face in zip(face_distribution.counts, DEFAULT_RULES.upper_rows, FACES, strict=True)
        ]
        nodes += (
            [_build_bar_chart(bars, (face_distribution.lower_bound, face_distribution.upper_bound))]
            if dice_count
            else []
        )
    return tuple(nodes)


def _build_bar_chart(bars: Sequence[Bar], reference_range: tuple[float, float] | None = None) -> BarChart:
    return BarChart(
        tuple(bars), reference_range, _("A bar chart.") + " " + ", ".join(f"{bar.name}: {bar.count}" for bar in bars)
    )


def _iter_row_mean_gauges(rules: Ruleset, stats: PlayerStatistics, optimal_stats: OptimalPlayStats) -> Iterator[Gauge]:
    max_mean = max(*stats.row_means, *optimal_stats.row_means)
    for row, mean, optimal_mean in zip(rules.rows, stats.row_means, optimal_stats.row_means, strict=True):
        row_name = format_row_name(row.id, rules)
        mean_text, optimal_mean_text = i18n.format_number(mean), i18n.format_number(optimal_mean)
        spoken_text = f"{row_name}: {mean_text}. " + _("Perfect play") + f": {optimal_mean_text}"
        yield Gauge(row_name, (mean_text, optimal_mean_text), (mean / max_mean, optimal_mean / max_mean), spoken_text)
