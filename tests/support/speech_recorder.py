"""A private Speech Dispatcher whose output module appends each utterance to a file."""

import shutil
import signal
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.polling import wait_until

needs_speech_dispatcher = pytest.mark.skipif(not shutil.which("speech-dispatcher"), reason="needs speech-dispatcher")
_SERVER_CONFIG = """
AudioOutputMethod "libao"
AddModule "file" "sd_generic" "{directory}/file.conf"
DefaultModule file
DefaultLanguage "{language}"
"""
_MODULE_CONFIG = r"""
GenericExecuteSynth "printf '%s\\n' '$VOICE' >> {directory}/voices.txt; printf '%s\\n' '$DATA' >> {directory}/spoken.txt"
GenericDelimiters "|"
GenericMaxChunkLength 9000
GenericDefaultCharset "utf-8"
"""  # noqa: E501 (a directive must be on one line)
_LANGUAGE_CONFIG = """
GenericLanguage "{code}" "{code}" "utf-8"
AddVoice "{code}" "MALE1" "{code}"
"""


class SpeechRecorder:
    """Reads the recorded utterances. `environment` holds the variables that direct a program's speech here."""

    def __init__(self, directory, server):
        self._server = server
        self._transcript_path = directory / "spoken.txt"
        self._transcript_path.touch()
        self._consumed_count = 0
        self.environment = {
            "SPEECHD_ADDRESS": f"unix_socket:{directory}/socket",
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
        }

    def wait_for_phrase(self, *phrases):
        """Wait for an utterance containing any of `phrases`. Return the unread utterances up to and including it."""

        def find_new_lines():
            unread_lines = self._transcript_path.read_text("utf-8", errors="replace").split("\n")[
                self._consumed_count : -1
            ]
            return next(
                (
                    unread_lines[: index + 1]
                    for index, line in enumerate(unread_lines)
                    if any(phrase in line for phrase in phrases)
                ),
                None,
            )

        try:
            utterances = wait_until(find_new_lines)
        except AssertionError:
            raise AssertionError(
                f"no utterance has {phrases}: {self._transcript_path.read_text('utf-8')[-600:]}"
            ) from None
        self._consumed_count += len(utterances)
        return " ".join(utterances)

    @property
    def last_voice(self):
        """Voice of the latest utterance. Each voice is named after its language code."""
        return self._transcript_path.with_name("voices.txt").read_text().split()[-1]

    def suspend_server(self):
        self._server.send_signal(signal.SIGSTOP)

    def read_next_utterance(self):
        return self.wait_for_phrase("")


@contextmanager
def run_speech_dispatcher(directory, language="en"):
    """Run the server and yield its `SpeechRecorder`. `directory` must be short enough for a Unix socket path."""
    (directory / "speechd.conf").write_text(_SERVER_CONFIG.format(directory=directory, language=language))
    language_config = "".join(_LANGUAGE_CONFIG.format(code=language_code) for language_code in ("fr", "en", "fi"))
    (directory / "file.conf").write_text(_MODULE_CONFIG.format(directory=directory) + language_config)
    (directory / ".libao").write_text("default_driver=null\n")
    path_options = ["-C", directory, "-S", directory / "socket", "-P", directory / "pid", "-L", directory]
    environment = {
        "HOME": str(directory),
        "XDG_RUNTIME_DIR": str(directory),
        "PATH": "/usr/bin:/bin",
        "LANG": "C.UTF-8",
    }
    with subprocess.Popen(
        ["speech-dispatcher", "-s", "-t", "0", "-c", "unix_socket", *path_options], env=environment
    ) as server:
        try:
            wait_until((directory / "socket").exists)
            yield SpeechRecorder(directory, server)
        finally:
            server.send_signal(signal.SIGCONT)
            server.terminate()
