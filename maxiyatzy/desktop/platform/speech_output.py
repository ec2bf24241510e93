"""Speech output through the user's screen reader, falling back to the system's text-to-speech."""

import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, NamedTuple

from maxiyatzy.common import assets

if TYPE_CHECKING:
    from maxiyatzy.desktop.platform.speech_service import SpeechService

_POLL_INTERVAL_S = 0.05
_JOIN_TIMEOUT_S = 2.0


class _Utterance(NamedTuple):
    text: str
    language: str
    interrupt: bool


class SpeechOutput:
    """Asynchronous speech output. A worker thread loads the speech library and speaks the queued utterances."""

    def __init__(self, platform: str = sys.platform, clock: Callable[[], float] = time.monotonic) -> None:
        self._platform = platform
        self._clock = clock
        self._utterance_queue: SimpleQueue[_Utterance | None] = SimpleQueue()
        self._is_closed = False
        self._service: SpeechService | None = None
        self.is_available: bool | None = None  # None until the worker has tried to open a backend
        self.is_screen_reader = False
        # A daemon thread, so that a hung speech service can't block process exit.
        self._thread = threading.Thread(target=self._run_worker, name="voice", daemon=True)
        self._thread.start()

    def speak_text(self, text: str, language: str, interrupt: bool) -> None:
        self._utterance_queue.put(_Utterance(text, language, interrupt))

    def stop_worker(self) -> None:
        self._is_closed = True
        self._utterance_queue.put(None)
        if self._platform != "darwin":  # Apple's backends shut down on the main thread, so joining would block them
            self._thread.join(_JOIN_TIMEOUT_S)

    def _run_worker(self) -> None:
        self._open_service()
        pending_utterances: deque[_Utterance] = deque()
        while self._service and not self._is_closed:
            if pending_utterances and (pending_utterances[0].interrupt or not self._service.is_busy):
                self._speak_with_retry(pending_utterances.popleft())
                continue
            with suppress(Empty):
                if utterance := self._utterance_queue.get(timeout=_POLL_INTERVAL_S if pending_utterances else None):
                    if utterance.interrupt:
                        pending_utterances.clear()
                    pending_utterances.append(utterance)
        self._service = None  # the backend's destructor also blocks, so run it on this thread

    def _open_service(self) -> None:
        if assets.IS_FROZEN and (library_path := str(assets.ROOT_DIRECTORY / "speech")) not in sys.path:
            sys.path.append(library_path)  # shipped in its wheel's layout, which it needs to find its native libraries
        self._service = None
        try:
            import prism

            from maxiyatzy.desktop.platform.speech_service import create_best_service

            self._context = prism.Context()
            self._service = create_best_service(self._context, self._clock)
        except Exception as error:  # the OS is too old for the library, or has no backend
            if sys.stderr:
                print(f"maxiyatzy: no speech: {error}", file=sys.stderr)
        self.is_screen_reader = self._service is not None and self._service.is_screen_reader
        self.is_available = self._service is not None

    def _speak_with_retry(self, utterance: _Utterance) -> None:
        if not self._try_speak_utterance(utterance):  # the screen reader has exited or restarted
            self._open_service()
            self._try_speak_utterance(utterance)

    def _try_speak_utterance(self, utterance: _Utterance) -> bool:
        with suppress(Exception):  # a permanent failure is reported through `is_available`
            if self._service:
                self._service.speak_text(*utterance)
                return True
        return False
