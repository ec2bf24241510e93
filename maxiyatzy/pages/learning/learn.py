"""The Learn page: the lessons, and a link to the help."""

from dataclasses import dataclass, replace

from maxiyatzy.coaching.lessons import LESSONS
from maxiyatzy.common.i18n import _
from maxiyatzy.pages.components.person_selector import resolve_player
from maxiyatzy.pages.core.actions import OpenRoute, ReplaceRoute
from maxiyatzy.pages.core.builders import build_button_group, build_note
from maxiyatzy.pages.core.nodes import Button, Node, Page
from maxiyatzy.pages.core.route import PageContext, Route
from maxiyatzy.pages.learning.exercises import Exercise, build_exercise_list
from maxiyatzy.pages.learning.help import HelpRoute
from maxiyatzy.pages.people.person import PersonRoute
from maxiyatzy.rules.game_log import Player


@dataclass(frozen=True)
class LearnRoute(Route):
    """Shows the Learn page for `player`, by default the current player."""

    player: Player | None = None

    def handle_page_open(self, context: PageContext) -> ReplaceRoute:
        """Store the player in the route, so that the page doesn't change with the current turn."""
        return ReplaceRoute(replace(self, player=self.player or context.game.displayed_snapshot.current_player))

    def build_page(self, context: PageContext) -> Page:
        player = resolve_player(context, self.player)
        body = context.build_nodes_when_loaded(lambda: _build_lesson_list(context, player))
        progress_button = Button("progress", OpenRoute(PersonRoute(player)), _("Progress"))
        return Page(
            _("Learn"),
            body,
            footer=(build_button_group(progress_button, Button("help", OpenRoute(HelpRoute()), _("How to play"))),),
            initial_focus_id="help",
            width_ems=34,
        )


def _build_lesson_list(context: PageContext, player: Player) -> tuple[Node, ...]:
    exercises = [
        Exercise(lesson.puzzle, lesson.title(), lesson.introduction(), lesson.conclusion()) for lesson in LESSONS
    ]
    introduction_note = build_note(_("Each lesson takes a minute, and shows one trick."))
    return (
        introduction_note,
        *build_exercise_list(context, player, exercises, [""] * len(exercises), "lesson"),
    )
