"""The gallery of achievements, and the keepsake that each adds to the island."""

from typing import NamedTuple

from maxiyatzy.common.i18n import N_, LazyText, _
from maxiyatzy.entities.results import Achievement
from maxiyatzy.pages.core.builders import build_note
from maxiyatzy.pages.core.nodes import Gallery, GalleryTile, Node, Text
from maxiyatzy.pages.core.route import PageContext
from maxiyatzy.rules.game_log import Player
from maxiyatzy.text import player_text


class Keepsake(NamedTuple):
    """An island decoration and the requirement that unlocks it."""

    model_name: str  # name of a model in `desktop.scene.keepsakes`
    name: LazyText
    requirement: LazyText


KEEPSAKES = {
    Achievement.FIRST_GAME: Keepsake("birdhouse", N_("Birdhouse"), N_("Finish a game")),
    Achievement.BONUS: Keepsake("beehive", N_("Beehive"), N_("Earn the bonus")),
    Achievement.MAXI_YATZY: Keepsake("windmill", N_("Windmill"), N_("Score a Maxi Yatzy")),
    Achievement.MULTIPLAYER: Keepsake("campfire", N_("Campfire"), N_("Play with another person")),
    Achievement.BEAT_EASY: Keepsake("boat", N_("Boat"), N_("Beat the easy bot")),
    Achievement.BEAT_MEDIUM: Keepsake("swing", N_("Swing"), N_("Beat the medium bot")),
    Achievement.BEAT_HARD: Keepsake("kite", N_("Kite"), N_("Beat the hard bot")),
    Achievement.BEAT_PERFECT: Keepsake("telescope", N_("Telescope"), N_("Beat the perfect bot")),
    Achievement.HIGH_SCORE: Keepsake("balloon", N_("Balloon"), N_("Score 500 points")),
    Achievement.NO_ZERO: Keepsake("sunflowers", N_("Sunflowers"), N_("Finish a game without any 0")),
    Achievement.WEEK_STREAK: Keepsake("maypole", N_("Maypole"), N_("Play the daily game seven days in a row")),
    Achievement.MANY_GAMES: Keepsake("bench", N_("Bench"), N_("Finish 25 games")),
    Achievement.NO_MISTAKE: Keepsake("owl", N_("Owl"), N_("Play a game with no mistake")),
}


def build_achievement_gallery(context: PageContext, player: Player) -> tuple[Node, ...]:
    """Build every achievement's keepsake with the names of its earners. Those of `player` are vivid, and come first."""
    earner_ids_by_achievement = context.history.get_achievement_earners()
    names_by_id = {person.id: player_text.format_player_name(person.name) for person in context.people.active_people}
    tiles = []
    for achievement, keepsake in KEEPSAKES.items():
        earner_ids = earner_ids_by_achievement.get(achievement, ())
        earner_names = ", ".join(names_by_id[person_id] for person_id in earner_ids if person_id in names_by_id)
        is_earned = player.person in earner_ids
        spoken_parts = (keepsake.requirement(), keepsake.name(), earner_names, _("Achieved") * is_earned)
        tiles.append(
            GalleryTile(
                keepsake.model_name,
                keepsake.requirement(),
                earner_names,
                is_earned,
                ", ".join(filter(None, spoken_parts)),
            )
        )
    headline = _("{number} of {count} feats").format(number=sum(tile.is_earned for tile in tiles), count=len(tiles))
    return (
        Text(headline, "ink", is_bold=True, scale=1.3),
        build_note(_("When anyone does one of these, the island gets something new.")),
        Gallery(tuple(sorted(tiles, key=lambda tile: not tile.is_earned))),
    )
