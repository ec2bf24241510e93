"""Opens the audio device and detects its disconnection."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from panda3d.core import AudioManager, AudioSound, load_prc_file_data


def open_device() -> AudioManager | None:
    """Return an audio manager for the default device, or None if there is no device."""
    _configure_audio()
    with _mute_alsa_errors():
        audio_manager = AudioManager.create_AudioManager()
    return audio_manager if audio_manager.is_valid() else None


def is_device_lost(audio_manager: AudioManager, probe_sound: AudioSound) -> bool:
    """Return whether the audio device is disconnected. `probe_sound` is any long sound.

    Panda3D doesn't report this, but OpenAL ends a sound immediately on a lost device.
    """
    probe_sound.set_volume(0)
    probe_sound.play()
    audio_manager.update()
    has_ended = probe_sound.status() != AudioSound.PLAYING
    probe_sound.stop()
    return has_ended


@cache
def _configure_audio() -> None:
    os.environ.setdefault("ALSOFT_LOGLEVEL", "0")
    load_prc_file_data("sound", "audio-library-name p3openal_audio\naudio-cache-limit 64")


@contextmanager
def _mute_alsa_errors() -> Iterator[None]:
    """Redirect stderr to the null device on Linux, where ALSA prints many errors if there is no sound card."""
    if sys.platform != "linux" or sys.__stderr__ is None:
        yield
        return
    saved_stderr_fd = os.dup(2)
    null_fd = os.open(os.devnull, os.O_WRONLY)
    os.dup2(null_fd, 2)
    try:
        yield
    finally:
        os.dup2(saved_stderr_fd, 2)
        os.close(saved_stderr_fd)
        os.close(null_fd)
