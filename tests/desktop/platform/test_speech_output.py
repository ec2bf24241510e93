"""Tests of the `SpeechOutput` thread, against fake backends modelled on the speech library's source."""

import threading
from types import SimpleNamespace

import pytest

from maxiyatzy.desktop.platform.speech_output import SpeechOutput
from tests.support.polling import TIMEOUT_S, wait_until

prism = pytest.importorskip("prism", reason="the speech library needs Python 3.11")
BackendId = prism.BackendId


class FakeBackend:
    """Records each text with the language of the selected voice. With no `languages`, acts as a screen reader."""

    def __init__(self, *languages, voice_index=0):
        self._languages = languages
        self.voice = voice_index
        self.voices_count = len(languages)
        self.speaking = False
        self.is_unavailable = False
        self.utterances = []

    def get_voice_language(self, voice_index):
        if not self._languages:
            raise prism.PrismError(3, "not implemented")
        return self._languages[voice_index]

    def output(self, text, _interrupt):
        if self.is_unavailable:
            raise prism.PrismError(16, "not available")
        self.utterances.append((text, self._languages[self.voice] if self._languages else None))

    def wait_for_utterances(self, utterance_count):
        wait_until(lambda: len(self.utterances) >= utterance_count)
        return self.utterances

    @property
    def texts(self):
        return [text for text, _ in self.utterances]


class FakeClock:
    """Clock that changes only when `now` is set, and counts how often it is read."""

    def __init__(self):
        self.now = 0.0
        self._read_count = 0

    def __call__(self):
        self._read_count += 1
        return self.now

    def wait_for_polls(self):
        """Wait until the worker has polled often enough that any text still unspoken must be deferred."""
        target_count = self._read_count + 8
        wait_until(lambda: self._read_count >= target_count)


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
def open_speech_output(monkeypatch, clock):
    """Yield a factory of `SpeechOutput`, whose `backends` maps ids to fakes in descending priority."""
    speech_outputs = []

    def create_output(backends, platform="win32"):
        backend_ids = list(backends)

        def create_backend(backend_id):
            if backends[backend_id].is_unavailable:
                raise prism.PrismError(16, "not available")
            return backends.pop(backend_id) if platform == "darwin" else backends[backend_id]

        context = SimpleNamespace(
            backends_count=len(backend_ids),
            id_of=backend_ids.__getitem__,
            priority_of=lambda backend_id: -backend_ids.index(backend_id),
            create=create_backend,
        )
        monkeypatch.setattr(prism, "Context", lambda: context)
        speech_outputs.append(SpeechOutput(platform, clock))
        wait_until(lambda: speech_outputs[-1].is_available is not None)
        return speech_outputs[-1]

    yield create_output
    for speech_output in speech_outputs:
        speech_output.stop_worker()


def test_onecore_receives_next_text_only_after_finishing(open_speech_output, clock):
    backend = FakeBackend("en-US")
    speech_output = open_speech_output({BackendId.ONE_CORE: backend})
    speech_output.speak_text("Own row.", "en", interrupt=False)
    speech_output.speak_text("Bot's row.", "en", interrupt=False)
    clock.wait_for_polls()
    assert backend.texts == ["Own row."], "playback has not started yet"
    backend.speaking = True
    clock.now = 60
    clock.wait_for_polls()
    assert backend.texts == ["Own row."]
    backend.speaking = False
    assert backend.wait_for_utterances(2)[1][0] == "Bot's row."


def test_voiceover_receives_next_text_after_estimated_duration(open_speech_output, clock):
    backend = FakeBackend()
    speech_output = open_speech_output({BackendId.VOICE_OVER: backend}, "darwin")
    speech_output.speak_text("Anna wrote 28 in Full House.", "en", interrupt=False)
    speech_output.speak_text("Bo to play.", "en", interrupt=False)
    clock.wait_for_polls()
    clock.now = 1.5
    clock.wait_for_polls()
    assert len(backend.utterances) == 1
    clock.now = 2.5
    assert backend.wait_for_utterances(2)[1][0] == "Bo to play."


@pytest.mark.parametrize(
    "backend_id", [BackendId.ONE_CORE, BackendId.VOICE_OVER], ids=lambda backend_id: backend_id.name
)
def test_interrupting_text_is_immediate_and_discards_queue(open_speech_output, clock, backend_id):
    backend = FakeBackend()
    speech_output = open_speech_output({backend_id: backend})
    for text in ("News.", "Old news.", "Answer.", "More."):
        speech_output.speak_text(text, "en", interrupt=text == "Answer.")
    backend.wait_for_utterances(2)
    clock.wait_for_polls()
    clock.now = 60
    backend.wait_for_utterances(3)
    assert backend.texts == ["News.", "Answer.", "More."]


def test_backend_with_own_queue_receives_texts_immediately(open_speech_output):
    backend = FakeBackend()
    backend.speaking = True
    speech_output = open_speech_output({BackendId.NVDA: backend})
    speech_output.speak_text("One.", "en", interrupt=False)
    speech_output.speak_text("Two.", "en", interrupt=False)
    assert backend.wait_for_utterances(2) == [("One.", None), ("Two.", None)]


@pytest.mark.parametrize(
    ("default_voice", "expected_voices"),
    [(0, ["en-US", "fi-FI", "fr-FR", "en-US"]), (2, ["en-GB", "fi-FI", "en-GB", "en-GB"])],
)
def test_voice_matches_language_or_falls_back_to_default(open_speech_output, default_voice, expected_voices):
    backend = FakeBackend("fr-FR", "en-US", "en-GB", "fi-FI", voice_index=default_voice)
    speech_output = open_speech_output({BackendId.SAPI: backend})
    for language in ("en", "fi", "sv", "en"):
        speech_output.speak_text("Yatzy", language, interrupt=False)
    assert [voice_language for _, voice_language in backend.wait_for_utterances(4)] == expected_voices


@pytest.mark.parametrize(
    ("locale", "language", "uses_default"),
    [("fi_FI.UTF-8", "fi", True), ("C.UTF-8", "en", True), ("pl_PL.UTF-8", "en", False), ("C", "fi", False)],
)
def test_speech_dispatcher_default_matches_locale(open_speech_output, monkeypatch, locale, language, uses_default):
    """The default voice is used only if `locale` matches `language`.

    The library reports the default voice as index 0, whichever voice it is.
    """
    monkeypatch.setenv("LC_ALL", locale)
    backend = FakeBackend("af", "en", "fi")
    open_speech_output({BackendId.SPEECH_DISPATCHER: backend}, "linux").speak_text("Yatzy", language, interrupt=False)
    assert backend.wait_for_utterances(1) == [("Yatzy", "af" if uses_default else language)]


def test_lost_screen_reader_falls_back_to_next_backend_with_matching_voice(open_speech_output):
    screen_reader_backend, system_backend = FakeBackend(), FakeBackend("en-US", "fi-FI")
    speech_output = open_speech_output(
        {BackendId.NVDA: screen_reader_backend, BackendId.UIA: FakeBackend(), BackendId.SAPI: system_backend}
    )
    speech_output.speak_text("Yksi.", "fi", interrupt=False)
    screen_reader_backend.wait_for_utterances(1)
    assert speech_output.is_screen_reader
    screen_reader_backend.is_unavailable = True
    speech_output.speak_text("Kaksi.", "fi", interrupt=False)
    assert system_backend.wait_for_utterances(1) == [("Kaksi.", "fi-FI")]
    assert (speech_output.is_available, speech_output.is_screen_reader) == (True, False)
    system_backend.is_unavailable = True
    speech_output.speak_text("Kolme.", "fi", interrupt=False)
    wait_until(lambda: speech_output.is_available is False)


def test_macos_shutdown_does_not_wait_for_backend_blocked_on_main_thread(open_speech_output, monkeypatch):
    main_thread_released_event, backend_closed_event = threading.Event(), threading.Event()

    class BlockingBackend(FakeBackend):
        def __del__(self):
            main_thread_released_event.wait(TIMEOUT_S)
            backend_closed_event.set()

    monkeypatch.setattr("maxiyatzy.desktop.platform.speech_output._JOIN_TIMEOUT_S", None)
    open_speech_output({BackendId.AV_SPEECH: BlockingBackend("en-US")}, "darwin").stop_worker()
    assert not backend_closed_event.is_set()
    main_thread_released_event.set()
    assert backend_closed_event.wait(TIMEOUT_S)
