"""Speech activation state and the queue of pending speech."""

from maxiyatzy.desktop.platform import screen_reader
from maxiyatzy.desktop.platform.speech_output import SpeechOutput
from maxiyatzy.repository.preferences import Preferences


class SpeechController:
    """Joins each frame's texts into one utterance. The speech output is created only when speech is requested."""

    def __init__(self, preferences: Preferences) -> None:
        self._preferences = preferences
        self.has_screen_reader = False
        self.may_have_screen_reader = False  # unconfirmed until a screen reader backend opens
        self._speech_output: SpeechOutput | None = None
        self._pending_sentences: list[str] = []
        self._should_interrupt = False

    @property
    def is_requested(self) -> bool:
        speech_setting = self._preferences.current.speech
        return speech_setting == "on" or (speech_setting == "auto" and self.has_screen_reader)

    @property
    def is_speech_unavailable(self) -> bool:
        return self.is_requested and self._speech_output is not None and self._speech_output.is_available is False

    @property
    def is_active(self) -> bool:
        return self.is_requested and not self.is_speech_unavailable

    @property
    def is_starting(self) -> bool:
        return self._is_probing or (
            self.is_requested and (self._speech_output is None or self._speech_output.is_available is None)
        )

    @property
    def _is_probing(self) -> bool:
        return self.may_have_screen_reader and self._preferences.current.speech == "auto"

    def detect_screen_reader(self) -> None:
        self.has_screen_reader = screen_reader.is_running()
        self.may_have_screen_reader = screen_reader.is_possibly_running()

    def toggle_speech(self) -> None:
        self._preferences.update_settings(speech="off" if self.is_requested else "on")

    def enqueue_speech(self, *texts: str) -> None:
        """Queue `texts` to be spoken after the current utterance."""
        if self.is_active:
            self._pending_sentences += filter(None, texts)

    def speak_immediately(self, *texts: str) -> None:
        """Speak `texts`, interrupting the current utterance. Use this for direct responses to input."""
        self._should_interrupt = self.is_active
        self.enqueue_speech(*texts)

    def speak_final_message(self, text: str) -> None:
        if self._speech_output:
            self._speech_output.speak_text(text, self._preferences.current.language, interrupt=True)

    def update_frame(self) -> None:
        if self._is_probing:
            self._probe_screen_reader()
        if self.is_requested and self._speech_output is None:
            self._speech_output = SpeechOutput()
        elif not self.is_requested and self._speech_output and self._speech_output.is_available is False:
            self.close_output()  # so that re-enabling speech retries the backends
        if self._speech_output and self._pending_sentences:
            utterance_text = " ".join(
                sentence if sentence[-1] in ".!?…:" else f"{sentence}." for sentence in self._pending_sentences
            )
            self._speech_output.speak_text(utterance_text, self._preferences.current.language, self._should_interrupt)
        self._pending_sentences = []
        self._should_interrupt = False

    def close_output(self) -> None:
        if self._speech_output:
            self._speech_output.stop_worker()
        self._speech_output = None

    def _probe_screen_reader(self) -> None:
        self._speech_output = self._speech_output or SpeechOutput()
        if self._speech_output.is_available is not None:
            self.may_have_screen_reader = False
            self.has_screen_reader |= self._speech_output.is_screen_reader
            if not self.is_requested:
                self.close_output()
