"""The ladder that compares a person with the four bots."""

from collections.abc import Mapping

from maxiyatzy.common.i18n import _, ngettext
from maxiyatzy.pages.components.bot_avatars import AVATAR_BY_LEVEL
from maxiyatzy.pages.core.nodes import Node, Podium, PodiumStep, Text
from maxiyatzy.repository.player_names import BOT_NAMES
from maxiyatzy.rules.game_log import Player
from maxiyatzy.text.column_headings import format_column_headings


def build_ladder_nodes(player: Player, points: float | None, bot_means: Mapping[str, float]) -> tuple[Node, ...]:
    """Build a headline and a podium of `bot_means`, by level, with `player` at `points` unless that is None."""
    own_points = round(points or 0)
    points_by_level = {level: round(mean) for level, mean in bot_means.items()}
    top_points = max(own_points, *points_by_level.values())
    steps = [
        PodiumStep((BOT_NAMES[level],), str(mean), (mean / top_points) ** 2, avatar=AVATAR_BY_LEVEL[level])
        for level, mean in points_by_level.items()
    ]
    stronger_levels = [level for level, mean in points_by_level.items() if mean > own_points]
    own_step = PodiumStep(
        format_column_headings([player.name])[0],
        "?" if points is None else str(own_points),
        (own_points / top_points) ** 2,
        player.colour,
        is_highlighted=True,
    )
    steps.insert(len(steps) - len(stronger_levels), own_step)
    if points is None:
        headline = _("Finish a game to see where you stand!")
    elif stronger_levels:
        headline = ngettext(
            "{count} more point, and you catch {{name}}!",
            "{count} more points, and you catch {{name}}!",
            points_by_level[stronger_levels[0]] - own_points,
        ).format(name=BOT_NAMES[stronger_levels[0]])
    else:
        headline = _("You are at the top of the ladder!")
    spoken_text = ", ".join(f"{step.headings[0]} {step.value_text}" for step in steps)
    return Text(headline, "ink", is_bold=True, scale=1.3, is_centred=True), Podium(tuple(steps), spoken_text)
