"""Spoken narration of the game. Game events are queued, and responses to the player's input interrupt."""

from maxiyatzy.common.i18n import _
from maxiyatzy.common.input_device import InputDevice
from maxiyatzy.desktop.ui.input.router import InputRouter
from maxiyatzy.desktop.ui.screen.game_screen import GameScreen
from maxiyatzy.desktop.ui.screen.page_panels import PagePanel
from maxiyatzy.game.events import DiceLanded, Event, ScoreUndone
from maxiyatzy.pages.core.nodes import Page, TextField
from maxiyatzy.pages.navigator import OpenPage
from maxiyatzy.solver.advice import Advice
from maxiyatzy.text import advice_text, event_text, narration, tips
from maxiyatzy.text.player_text import format_no_voice_error

_MAX_AUTO_READ_TEXTS = 12  # per page; the arrow keys and R read the rest


class Narrator:
    """Compares the screen state with the previous frame's, and speaks the changes."""

    def __init__(self, screen: GameScreen, router: InputRouter) -> None:
        self._screen = screen
        self._speech = screen.speech
        self._router = router
        self._focus = router.focus
        self._was_active = self._was_speech_unavailable = False
        self._has_announcements = self._has_new_dice = False
        self._last_press_count = self._last_move_count = 0
        self._last_open_page: OpenPage | None = None
        self._last_page: Page | None = None  # as last spoken
        self._last_texts: set[str] = set()
        self._last_focus_text = self._last_field_text = self._last_prompt_text = ""
        self._last_advice: Advice | None = None
        screen.game.listeners.append(self._handle_game_events)
        screen.hud.captions.listeners.append(self._speak_texts)
        screen.hud.notices.listeners.append(self._speech.enqueue_speech)

    @property
    def is_busy(self) -> bool:
        speech = self._speech
        return (
            speech.is_starting
            or self._was_active != speech.is_active
            or self._was_speech_unavailable != speech.is_speech_unavailable
        )

    def update_frame(self) -> None:
        self._announce_speech_toggle()
        if self._speech.is_active:
            self._focus.update_focus()
            page_panel = self._focus.active_page_panel
            self._announce_page(page_panel) if page_panel else self._announce_game_state()
        self._has_announcements = self._has_new_dice = False
        self._last_press_count = self._router.press_count
        self._last_move_count = self._focus.move_count
        self._speech.update_frame()

    def _handle_game_events(self, events: list[Event]) -> None:
        if not self._speech.is_active:
            return
        view = self._screen.view
        for event in events:
            if sentences := event_text.format_event(event, view):
                self._speech.enqueue_speech(*sentences)
                self._has_announcements = True
            self._has_new_dice |= isinstance(event, DiceLanded | ScoreUndone) and view.is_local_turn

    def _announce_speech_toggle(self) -> None:
        speech = self._speech
        if speech.is_speech_unavailable and not self._was_speech_unavailable:
            self._screen.hud.captions.show_message(format_no_voice_error())
        if speech.is_active and not self._was_active:
            shortcuts_text = _("Speech is on. D reads the dice, C the card and T the totals. F1 has all the keys.")
            status_texts = [] if self._focus.active_page_panel else event_text.format_game_status(self._screen.view)
            speech.speak_immediately(shortcuts_text, *status_texts)
            self._last_open_page = None
            self._last_focus_text = self._last_prompt_text = ""
            self._has_announcements = True
            self._has_new_dice = bool(self._screen.view.dice)
        elif self._was_active and not speech.is_requested:
            speech.speak_final_message(_("Speech is off. F2 switches it on."))
        self._was_active = speech.is_active
        self._was_speech_unavailable = speech.is_speech_unavailable

    def _speak_texts(self, *texts: str) -> None:
        if any(texts):
            speak = self._speech.speak_immediately if self._is_direct_input_response else self._speech.enqueue_speech
            speak(*texts)

    def _announce_game_state(self) -> None:
        screen = self._screen
        view = screen.view
        focused_target = self._focus.focused_target
        focus_text = (
            focused_target.spoken_text if focused_target and view.is_local_turn and not view.has_moving_dice else ""
        )
        has_closed_page = self._last_open_page is not None and not self._has_announcements
        has_new_advice = view.advice is not None and view.advice is not self._last_advice
        if view.advice and has_new_advice:
            headline, remarks = advice_text.format_hint_variants(view.advice)[0]
            self._speak_texts(headline, *remarks)
        if has_closed_page:
            self._speak_texts(narration.format_turn(view), focus_text)
        elif self._focus.move_count != self._last_move_count:
            self._speak_texts(focus_text or narration.format_turn(view))
        elif self._has_new_dice or (
            focus_text != self._last_focus_text and (has_new_advice or self._is_direct_input_response)
        ):
            self._speak_texts(focus_text)
        device = InputDevice.GAMEPAD if screen.input_device is InputDevice.GAMEPAD else InputDevice.KEYS
        prompt = tips.select_tip_prompt(view, screen.preferences.current, device)
        if prompt and prompt.text != self._last_prompt_text and view.is_local_turn:
            tutorial_offer = tips.format_tutorial_offer(view, screen.preferences.current, device)
            self._speech.enqueue_speech(prompt.text, tutorial_offer)
            self._last_prompt_text = prompt.text
        self._last_open_page = None
        self._last_focus_text = focus_text
        self._last_advice = view.advice

    @property
    def _is_direct_input_response(self) -> bool:
        return self._router.press_count != self._last_press_count and not self._has_announcements

    def _announce_page(self, page_panel: PagePanel) -> None:
        page = page_panel.page
        assert page
        is_new_page = page_panel.open_page is not self._last_open_page
        has_focus_moved = self._focus.move_count != self._last_move_count
        is_unchanged = (
            not is_new_page and page is self._last_page and self._router.press_count == self._last_press_count
        )
        if not page.is_ready or (is_unchanged and not has_focus_moved):
            return
        page_texts = [page.title, *page_panel.reading_order.auto_read_texts]
        new_texts = [text for text in page_texts if is_new_page or text not in self._last_texts][:_MAX_AUTO_READ_TEXTS]
        reading_item = self._focus.page_focus.get_reading_item(page_panel)
        focus_text = reading_item.text if reading_item else ""
        field_text = "".join(node.text for node in page.nodes if isinstance(node, TextField))
        if field_text != self._last_field_text and not is_new_page:
            self._speak_texts(*new_texts, field_text or _("Empty"))
        else:
            should_read_focus = (
                is_new_page or focus_text != self._last_focus_text or (has_focus_moved and not new_texts)
            )
            self._speak_texts(*new_texts, field_text * is_new_page, focus_text * should_read_focus)
        self._last_page = page
        self._last_open_page = page_panel.open_page
        self._last_texts = set(page_texts)
        self._last_focus_text = focus_text
        self._last_field_text = field_text
