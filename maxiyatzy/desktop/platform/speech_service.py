"""Wrapper around one screen reader or text-to-speech backend, with per-backend workarounds."""

import os
import time
from collections.abc import Callable
from contextlib import suppress

from prism import Backend, BackendId, Context, PrismError

from maxiyatzy.common import i18n

_TEXT_TO_SPEECH_BACKENDS = (
    BackendId.AV_SPEECH,
    BackendId.ONE_CORE,
    BackendId.SAPI,
    BackendId.SPEECH_DISPATCHER,
    BackendId.SPIEL,
)
_CHARACTERS_PER_SECOND = 14  # at a moderate speaking rate
_NEXT_UTTERANCE_DELAY_S = 0.04
_PLAYBACK_LATENCY_S = 0.5


def create_best_service(context: Context, clock: Callable[[], float]) -> "SpeechService":
    """Return a service for the highest-priority working backend in `context`.

    Screen readers have priority. The Windows UIA backend is excluded because it accepts text even when no screen reader
    is running. Raises `LookupError` if no backend works.
    """
    backend_ids = set(map(context.id_of, range(context.backends_count))) - {BackendId.UIA}
    for backend_id in sorted(backend_ids, key=context.priority_of, reverse=True):
        with suppress(PrismError):
            return SpeechService(backend_id, context.create(backend_id), clock)
    raise LookupError("no screen reader or voice answers")


class SpeechService:
    """One speech backend. Methods block, and raise `PrismError` if the backend has become unavailable."""

    def __init__(self, backend_id: BackendId, backend: Backend, clock: Callable[[], float]) -> None:
        self._backend_id = backend_id
        self._backend = backend
        self._clock = clock
        self.is_screen_reader = backend_id not in _TEXT_TO_SPEECH_BACKENDS
        self._language = _get_locale_language() if backend_id == BackendId.SPEECH_DISPATCHER else None
        self._default_voice_index: int | None = None
        self._last_start_time = float("-inf")
        self._estimated_end_times: list[float] = []  # latest estimated end time of each submitted utterance

    @property
    def is_busy(self) -> bool:
        """Whether new text would interrupt the current utterance.

        OneCore and VoiceOver have no queue: new text replaces the current text even with `interrupt=False`.
        """
        now_s = self._clock()
        if self._backend_id == BackendId.ONE_CORE:
            with suppress(PrismError):  # the next `speak_text` call raises the error
                # `speaking` is false while the backend is still starting playback.
                return now_s < self._last_start_time + _PLAYBACK_LATENCY_S or bool(self._backend.speaking)
        # VoiceOver doesn't report completion, so use the estimates.
        return self._backend_id == BackendId.VOICE_OVER and any(
            end_time > now_s for end_time in self._estimated_end_times
        )

    def speak_text(self, text: str, language: str, interrupt: bool) -> None:
        if language != self._language:
            self._language = language
            with suppress(PrismError):  # screen readers don't support voice selection
                self._select_voice(language)
        self._estimated_end_times = [end_time for end_time in self._estimated_end_times if end_time > self._clock()]
        if interrupt:
            self._discard_queued_speech()
        self._backend.output(text, interrupt)
        self._last_start_time = self._clock()
        self._estimated_end_times.append(
            max([self._last_start_time, *self._estimated_end_times]) + len(text) / _CHARACTERS_PER_SECOND
        )

    def _discard_queued_speech(self) -> None:
        """Discard the queued utterances, stopping each one separately on Speech Dispatcher.

        That backend's `stop` affects only the current utterance.
        """
        if self._backend_id == BackendId.SPEECH_DISPATCHER:
            for _ in self._estimated_end_times[1:]:
                self._backend.stop()
                time.sleep(_NEXT_UTTERANCE_DELAY_S)
        self._estimated_end_times = []

    def _select_voice(self, language: str) -> None:
        """Select a voice for `language`, preferring the user's default voice, which is also the fallback."""
        backend = self._backend
        if self._default_voice_index is None:
            self._default_voice_index = backend.voice
        voice_indices = (self._default_voice_index, *range(backend.voices_count))
        matching_voice_indices = (
            voice_index
            for voice_index in voice_indices
            if i18n.match_language(backend.get_voice_language(voice_index)) == language
        )
        backend.voice = next(matching_voice_indices, self._default_voice_index)


def _get_locale_language() -> str | None:
    """Return the process locale's language, which Speech Dispatcher uses by default.

    The speech library can't report which voice the user configured there.
    """
    locale_name = os.environ.get("LC_ALL") or os.environ.get("LC_MESSAGES") or os.environ.get("LANG") or "C"
    return i18n.match_language("en" if locale_name.partition(".")[0] in ("C", "POSIX") else locale_name)
