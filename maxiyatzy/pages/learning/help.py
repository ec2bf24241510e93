"""The How to play page, which shows one chapter at a time."""

from dataclasses import dataclass, replace

from maxiyatzy.common.i18n import _
from maxiyatzy.pages.core.actions import CloseAll, ReplaceRoute, ScrollTo, bind_effect
from maxiyatzy.pages.core.builders import build_button_group, build_stepper
from maxiyatzy.pages.core.nodes import Button, Node, Page, Spacer
from maxiyatzy.pages.core.route import PageContext, Route
from maxiyatzy.pages.learning import help_text
from maxiyatzy.pages.records import statistics_charts
from maxiyatzy.repository.statistics import FaceDistribution


@dataclass(frozen=True)
class HelpRoute(Route):
    """Shows a help chapter for the active game's rule set. `chapter_index` wraps around."""

    chapter_index: int = 0

    def build_page(self, context: PageContext) -> Page:
        chapters = help_text.build_chapters(context)
        chapter_index = self.chapter_index % len(chapters)
        title, body = list(chapters.items())[chapter_index]
        if chapter_index == 0 and not context.is_remote:
            body += (
                Spacer(0.4),
                build_button_group(
                    Button("guide", (CloseAll(), bind_effect(_start_tutorial)), _("Play three turns with the fox"))
                ),
            )
        if title == _("Fair dice") and not context.is_remote:
            body += context.build_nodes_when_loaded(lambda: _build_fairness_charts(context))
        paging_actions = (
            (ReplaceRoute(HelpRoute(chapter_index - 1)), ScrollTo()),
            (ReplaceRoute(HelpRoute(chapter_index + 1)), ScrollTo()),
        )
        chapter_stepper = build_stepper(
            f"{chapter_index + 1} / {len(chapters)}", lambda offset: HelpRoute(chapter_index + offset)
        )
        paging_buttons = tuple(
            replace(button, action=action)
            for button, action in zip(chapter_stepper.buttons, paging_actions, strict=True)
        )
        footer = (replace(chapter_stepper, buttons=paging_buttons),)
        return Page(
            title,
            body,
            footer=footer,
            initial_focus_id="next",
            paging_actions=paging_actions,
            width_ems=44,
            min_height_ems=30,
        )


def _start_tutorial(context: PageContext) -> None:
    context.game.lifecycle.start_tutorial()


def _build_fairness_charts(context: PageContext) -> tuple[Node, ...]:
    human_distribution, bot_distribution = (
        FaceDistribution.from_counts(context.history.count_faces(by_bots)) for by_bots in (False, True)
    )
    return statistics_charts.build_fairness_charts(human_distribution, bot_distribution)
