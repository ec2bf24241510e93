"""The container of all HUD panels."""

from maxiyatzy.desktop.scene.world import World
from maxiyatzy.desktop.ui.hud.bot_avatar_panel import BotAvatarPanel
from maxiyatzy.desktop.ui.hud.callbacks import HudCallbacks
from maxiyatzy.desktop.ui.hud.captions import CaptionPanel
from maxiyatzy.desktop.ui.hud.daily_button import DailyButton
from maxiyatzy.desktop.ui.hud.dice_panel import DicePanel
from maxiyatzy.desktop.ui.hud.face_keypad import FaceKeypad
from maxiyatzy.desktop.ui.hud.hint_panel import HintPanel
from maxiyatzy.desktop.ui.hud.layout import ScreenLayout
from maxiyatzy.desktop.ui.hud.notice_panel import NoticePanel
from maxiyatzy.desktop.ui.hud.roll_counter import RollCounter
from maxiyatzy.desktop.ui.hud.scorecard_panel import ScorecardPanel
from maxiyatzy.desktop.ui.hud.toolbar import Toolbar
from maxiyatzy.desktop.ui.hud.turn_indicator import TurnIndicator
from maxiyatzy.desktop.ui.hud.tutorial_panel import TutorialPanel
from maxiyatzy.game.view import GameView
from maxiyatzy.repository.game_repository import GameRepository
from maxiyatzy.text.tips import TipKind, TipPrompt


class Hud:
    """Passes the layout and the view to each panel. A panel redraws only the content that has changed."""

    def __init__(self, world: World, layout: ScreenLayout, repository: GameRepository, callbacks: HudCallbacks) -> None:
        self.scorecard = ScorecardPanel(world, callbacks)
        self.dice_panel = DicePanel(world, callbacks)
        self.face_keypad = FaceKeypad(world, callbacks)
        self.roll_counter = RollCounter(world)
        self.toolbar = Toolbar(world, callbacks)
        self.turn_indicator = TurnIndicator(world, layout)
        self.hint_panel = HintPanel(world, layout)
        self.bot_avatars = BotAvatarPanel(world, layout)
        self.daily_button = DailyButton(world, callbacks)
        self.tutorial_panel = TutorialPanel(world, layout, callbacks)
        self.captions = CaptionPanel(world, layout)
        self.notices = NoticePanel(world, layout, repository, callbacks)

    def apply_layout(self, layout: ScreenLayout, view: GameView) -> None:
        counter_rect = self.toolbar.apply_layout(layout)
        self.roll_counter.apply_layout(layout, counter_rect)
        self.scorecard.apply_layout(layout, view)
        other_panels = (self.dice_panel, self.face_keypad, self.turn_indicator, self.bot_avatars, self.daily_button)
        text_panels = (self.hint_panel, self.tutorial_panel, self.captions, self.notices)
        for panel in (*other_panels, *text_panels):
            panel.apply_layout(layout)

    def update_view(self, view: GameView, prompt: TipPrompt | None, tutorial_text: str) -> None:
        prompt_kind = prompt.kind if prompt else None
        self.turn_indicator.update_view(view, suppress_banner=prompt_kind is TipKind.GRAB)
        for panel in (
            self.scorecard,
            self.dice_panel,
            self.face_keypad,
            self.roll_counter,
            self.toolbar,
            self.hint_panel,
        ):
            panel.update_view(view)
        self.bot_avatars.update_view(view)
        self.tutorial_panel.update_view(view, tutorial_text)
        # The face keypad shows the prompt for real dice, and the tutorial panel shows the tutorial's.
        self.captions.set_prompt(None if view.needs_typed_faces or prompt_kind is TipKind.TUTORIAL else prompt)
